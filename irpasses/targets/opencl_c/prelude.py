"""What a program defines before its kernels, each piece only if it is used."""

from irpasses.targets.opencl_c.syntax import CType

_DEVICE_FENCE = """\
void sycl_lower_device_fence(void) {
#ifdef __NV_CL_C_VERSION  // whose mem_fence orders memory only within a group
    __asm__ __volatile__("membar.gl;" ::: "memory");
#else
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
#endif
}"""
_SHUFFLE = """\
uint sycl_lower_shuffle(uint threads, uint value, uint source, uint segments) {
    __asm__ __volatile__("shfl.sync.idx.b32 %0, %1, %2, %3, %4;"
        : "=r"(value) : "r"(value), "r"(source), "r"(segments), "r"(threads));
    return value;
}"""
_WARP_BARRIER = """\
void sycl_lower_warp_barrier(uint threads) {
    __asm__ __volatile__("bar.warp.sync %0;" :: "r"(threads) : "memory");
}"""
_MULTIPLY_ADD = """\
{type} sycl_lower_muladd_{type}({type} a, {type} b, {type} c) {{
#pragma OPENCL FP_CONTRACT ON
    return a * b + c;
}}"""


class Prelude:
    """Each method gives the name of what it defines."""

    def __init__(self) -> None:
        self.extensions: dict[str, None] = {}
        self.types: dict[str, str] = {}
        self.functions: dict[str, str] = {}

    def lines(self) -> list[str]:
        pragmas = [f"#pragma OPENCL EXTENSION {name} : enable" for name in self.extensions]
        sections = ["\n".join([*pragmas, "#pragma OPENCL FP_CONTRACT OFF"]), "\n".join(self.types.values())]
        return [section for section in (*sections, *self.functions.values()) if section]

    def enable(self, extension: str) -> None:
        self.extensions[extension] = None

    def loose_type(self, type_: CType, align: int) -> str:
        """`type_` as LLVM accesses memory: whatever was stored there, at an address that is a multiple of `align`."""
        is_aligned = align >= type_.bits // 8 * type_.lanes
        name = f"{type_}_any" if is_aligned else f"{type_}_a{align}"
        self.types[name] = (
            f"typedef {type_} __attribute__((may_alias{'' if is_aligned else f', aligned({align})'})) {name};"
        )
        return name

    def struct(self, element: CType, count: int, align: int) -> str:
        name = f"sycl_lower_{element}_x{count}_a{align}"
        self.types[name] = f"typedef struct __attribute__((aligned({align}))) {{ {element} words[{count}]; }} {name};"
        return name

    def device_fence(self) -> str:
        return self._function("sycl_lower_device_fence", _DEVICE_FENCE)

    def shuffle(self) -> str:
        return self._function("sycl_lower_shuffle", _SHUFFLE)

    def warp_barrier(self) -> str:
        return self._function("sycl_lower_warp_barrier", _WARP_BARRIER)

    def multiply_add(self, type_: CType) -> str:
        return self._function(f"sycl_lower_muladd_{type_}", _MULTIPLY_ADD.format(type=type_))

    def _function(self, name: str, text: str) -> str:
        self.functions[name] = f"static inline __attribute__((always_inline)) {text}"
        return name
