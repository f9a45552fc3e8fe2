"""What `emit` writes and refuses, and how a device is chosen."""

import re
import subprocess
import sys
from functools import partial
from itertools import permutations, product

import pytest
import toolchain
from device_case import HEADER
from on_device import CASES, FROM_IR, lowered

from irpasses.errors import LoweringError
from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.passes import Options
from irpasses.pipeline import emit, generate
from irpasses.spmd.mangling import mangle, parameters_of
from irpasses.support.workers import in_worker
from irpasses.targets.symbols import kernel_symbol

DEVICE_FORMS = ("cl", "spirv", "ptx")
IMAGE = 'target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0)'


def module_with(body, rest="", parameter="ptr addrspace(1) %p", header=HEADER):
    return llvm.read(
        f"""{header}{rest}
        define internal spir_func void @helper({parameter}) {{ {body}
          ret void }}
        define spir_kernel void @k({parameter}) {{ call spir_func void @helper({parameter})
          ret void }}""",
        "k.ll",
    )


def refusal(module, form, **target):
    with pytest.raises(LoweringError) as caught:
        emit(module, form, target=Target(name="the device", **target))
    return str(caught.value)


@pytest.mark.parametrize("form", DEVICE_FORMS)
def test_an_unknown_builtin_is_named_with_its_user(form):
    module = module_with("call void @_Z7mysteryi(i32 1)", "declare void @_Z7mysteryi(i32)")
    assert "k.ll: in 'helper': error: 'mystery(int)' is neither a known builtin" in refusal(module, form)


@pytest.mark.parametrize(
    ("feature", "name", "module"),
    [
        ("doubles", "double precision", module_with("%x = atomicrmw fadd ptr addrspace(1) %p, double 1.0 monotonic")),
        ("long_atomics", "64-bit atomics", module_with("%x = atomicrmw add ptr addrspace(1) %p, i64 1 monotonic")),
        (
            "images",
            "images",
            module_with(
                f"%x = call i32 @_Z15get_image_width14ocl_image2d_ro({IMAGE} %p)",
                f"declare i32 @_Z15get_image_width14ocl_image2d_ro({IMAGE})",
                f"{IMAGE} %p",
            ),
        ),
    ],
)
def test_a_missing_feature_is_named_with_its_user(feature, name, module):
    assert f"in 'helper': error: the device does not support {name}" in refusal(module, "cl", **{feature: False})
    assert emit(module, "cl")


def test_what_a_form_lacks_is_refused_but_another_takes_it():
    counter = module_with("store i32 1, ptr addrspace(1) @total", "@total = addrspace(1) global i32 0")
    assert "'total' is a variable in global memory" in refusal(counter, "cl")
    assert emit(counter, "spirv")


@pytest.mark.parametrize(
    ("symbol", "result", "argument"),
    [
        ("_Z14convert_float4Dv4_h", "<4 x float>", "i32"),
        ("_Z14convert_uchar4Dv4_f", "i32", "<4 x float>"),
        ("_Z4sqrtDv2_f", "double", "double"),
    ],
)
def test_vectors_in_a_cpus_abi_are_refused(symbol, result, argument):
    call = f"%x = load {argument}, ptr addrspace(1) %p\n%y = call {result} @{symbol}({argument} %x)\n"
    module = module_with(f"{call}store {result} %y, ptr addrspace(1) %p", f"declare {result} @{symbol}({argument})")
    assert "has vectors that a CPU's ABI has reshaped" in refusal(module, "cl")


def test_recursion_is_refused():
    assert "'helper' is recursive" in refusal(module_with("call spir_func void @helper(ptr addrspace(1) %p)"), "cl")


def test_a_32_bit_pointer_in_memory_is_refused_on_a_64_bit_device():
    header = 'target datalayout = "e-p:32:32-i64:64"\ntarget triple = "spir"\n'
    module = module_with("store ptr addrspace(1) %p, ptr addrspace(1) %p", header=header)
    assert "a pointer is kept in 32 bits" in refusal(module, "spirv", address_bits=64)
    assert emit(module, "spirv", target=Target(address_bits=32))


def test_a_failure_in_the_back_end_is_our_error_and_we_live():
    module = module_with(
        "%x = load volatile fp128, ptr addrspace(1) %p\n%y = fdiv fp128 %x, %x\nstore fp128 %y, ptr addrspace(1) %p"
    )
    assert "error: LLVM gave up on this input: " in refusal(module, "ptx")


@pytest.mark.parametrize("form", DEVICE_FORMS)
def test_emitting_is_repeatable_and_leaves_the_module_alone(form):
    module = llvm.read(CASES["control_flow"]().source)
    before = llvm.to_text(module)
    assert emit(module, form) == emit(module, form)
    assert llvm.to_text(module) == before


@pytest.mark.parametrize(
    "name", [*FROM_IR, *(pytest.param(n, marks=pytest.mark.clang) for n in ("memory", "groups", "handles"))]
)
def test_spirv_is_valid(name, pocl, tmp_path):
    (tmp_path / "k.spv").write_bytes(emit(lowered(CASES[name]().source), "spirv"))
    subprocess.run([toolchain.POCL / "bin/spirv-val", tmp_path / "k.spv"], check=True)


@pytest.mark.parametrize(
    "use",
    [
        "%old = atomicrmw add ptr addrspace(3) @tile, i32 1 monotonic\n store i32 %old, ptr addrspace(1) %p",
        """br label %start
        start: br label %loop
        loop: %at = phi ptr addrspace(3) [ @tile, %start ], [ %next, %loop ]
          %old = load volatile i32, ptr addrspace(3) %at
          %next = getelementptr i32, ptr addrspace(3) %at, i32 %old
          %more = icmp ne i32 %old, 0
          br i1 %more, label %loop, label %end
        end:""",
    ],
    ids=["atomic", "phi"],
)
def test_a_local_array_keeps_its_size_in_spirv(use, pocl):
    binary = emit(module_with(use, "@tile = addrspace(3) global [272 x i32] undef"), "spirv")
    text = subprocess.check_output([toolchain.POCL / "bin/spirv-dis", "-"], input=binary).decode()
    assert "OpVariable %_ptr_Workgroup__arr_uint_uint_272 Workgroup" in text


@pytest.mark.parametrize(
    "symbol",
    [
        "_Z5fractDv4_fPU3AS4S_",
        "_Z21async_work_group_copyPU3AS3Dv4_fPU3AS1KS_m9ocl_event",
        "_Z30atomic_compare_exchange_strongPU3AS4VU7_AtomiciPU3AS4ii",
        "_Z10atomic_addPU8CLglobalVii",
        "_Z6remquoDv2_fS_PDv2_i",
        "_Z6selectDv2_fDv2_iS0_",
    ],
)
def test_mangling_is_clangs(symbol):
    length = int(symbol[2:4] if symbol[3].isdigit() else symbol[2])
    assert mangle(symbol[2:].lstrip("0123456789")[:length], parameters_of(symbol)) == symbol


def test_a_kernel_keeps_its_name_where_the_language_allows():
    names = ["reduce", "_ZTS5saxpy", "dot", "a.b", "atomic_int", "atomic_sum"]
    renamed = ["reduce", "_ZTS5saxpy", "kernel_dot", "a_2E_b", "kernel_atomic_int", "atomic_sum"]
    assert [kernel_symbol(name, "cl") for name in names] == renamed
    assert [kernel_symbol(name, "spirv") for name in names] == names


def list_devices(environment):
    return subprocess.run(["sycl-lower", "--list-devices"], env=environment, capture_output=True, text=True)


def test_the_listing_marks_the_device_that_is_chosen(device_env):
    (chosen,) = [line for line in list_devices(device_env).stdout.splitlines() if line.startswith("*")]
    assert device_env["PYOPENCL_CTX"] in chosen
    said = list_devices(device_env | {"PYOPENCL_CTX": "7:7"}).stderr
    assert "PYOPENCL_CTX=7:7 names no OpenCL device" in said and "remedy: use 0:0 (" in said


def compiled_by_driver(source, environment, folder):
    """What a process prints that has `source` compiled, and then a sound kernel."""
    script = f"""if True:
        import pyopencl as cl
        from irpasses import LoweringError
        from irpasses.runtime.backends.opencl import devices, driver
        context = cl.Context([devices.default_device()])
        queue = cl.CommandQueue(context)
        for code in {source.encode()}, b"kernel void sound(global int *p) {{ *p = 1; }}":
            try:
                print(driver.load_program(queue, driver.compile_code(queue.device, code, "cl", "a.cl")).kernel_names)
            except LoweringError as error:
                print(error)
    """
    return subprocess.check_output([sys.executable, "-c", script], env=environment, cwd=folder, text=True)


def test_the_log_of_the_drivers_compiler_is_in_our_error(device_env, tmp_path):
    said = compiled_by_driver("kernel void k() { nonsense; }", device_env, tmp_path)
    assert "nonsense" in said.partition("could not build the cl program")[2]
    assert said.endswith("\nsound\n")


def test_a_crash_of_the_drivers_compiler_is_our_error(device_env, tmp_path):
    said = compiled_by_driver("#pragma clang __debug llvm_fatal_error\n", device_env, tmp_path)
    assert said.startswith("a.cl: error: the driver of ") and "its compiler crashed" in said
    assert said.endswith("\nsound\n") and not list(tmp_path.iterdir())


def test_without_a_device_the_error_says_how_to_install_one(monkeypatch):
    from irpasses.runtime.backends.opencl import devices

    monkeypatch.setattr(devices.cl, "get_platforms", list)
    with pytest.raises(LoweringError, match=r"(?s)no OpenCL device was found.*install"):
        devices.default_device()


@pytest.mark.parametrize("length", [1, 2, 3, 5, 8, 13])
def test_spirv_of_printf_needs_no_extension_whatever_follows(length):
    tests = "".join(f"%c{n} = icmp eq i32 %n, {n}\n%s{n} = zext i1 %c{n} to i8\n" for n in range(12))
    stores = "".join(f"store volatile i8 %s{n}, ptr addrspace(1) %p\n" for n in range(12))
    module = llvm.read(f"""{HEADER}
        @format = addrspace(2) constant [{length + 1} x i8] c"{"x" * length}\\00"
        declare spir_func i32 @printf(ptr addrspace(2), ...)
        define spir_kernel void @first() {{
          call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format)
          ret void }}
        define spir_kernel void @second(ptr addrspace(1) %p, i32 %n) {{ {tests} {stores} ret void }}""")
    binary = emit(module, "spirv")
    assert b"second" in binary and b"SPV_EXT" not in binary


@pytest.mark.parametrize("shape", ["{}", "<4 x {}>"])
def test_spirv_takes_every_chain_of_three_resizes(shape):
    def chain(number, widths, extensions):
        types, steps = [shape.format(f"i{bits}") for bits in widths], ""
        for n, extension in enumerate(extensions):
            opcode = extension if widths[n] < widths[n + 1] else "trunc"
            steps += f"%v{number}.{n + 1} = {opcode} {types[n]} %v{number}.{n} to {types[n + 1]}\n"
        load = f"%v{number}.0 = load volatile {types[0]}, ptr addrspace(1) %p\n"
        return f"{load}{steps}store volatile {types[3]} %v{number}.3, ptr addrspace(1) %p\n"

    chains = product(permutations((8, 16, 32, 64)), product(("sext", "zext"), repeat=3))
    body = "".join(chain(number, *choice) for number, choice in enumerate(chains))
    assert emit(llvm.read(f"{HEADER}define spir_kernel void @k(ptr addrspace(1) %p) {{ {body} ret void }}"), "spirv")


def test_spirv_is_the_same_however_often_one_process_writes_it():
    loop = """br label %again
        again: %old = atomicrmw add ptr addrspace(1) %p, i32 1 monotonic
        %more = icmp ult i32 %old, 9
        br i1 %more, label %again, label %done
        done:"""
    job = partial(generate, llvm.to_text(module_with(loop)), Options(form="spirv"))
    assert len({in_worker(job, "", "") for _ in range(60)}) == 1


def test_a_call_through_a_pointer_is_refused_at_its_line():
    source = """#include <sycl_lower.hpp>
        static int one() { return 1; } static int two() { return 2; }
        SYCL_LOWER_KERNEL void k(sycl::group<1>, int *out) { *out = (*out ? one : two)(); }"""
    done = subprocess.run(["sycl-lower", "-x", "c++", "--emit=cl"], input=source, capture_output=True, text=True)
    assert re.search(r":3:\d+: error: a call through a pointer", done.stderr), done.stderr
