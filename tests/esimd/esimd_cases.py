"""The cases in `cases/`, and how each front end compiles them.

Line 2 of a case is `EXPECT: register rN...` (all occur in tgllp's instructions) or `EXPECT: error WORD...`
(all occur in the message). A `.cpp` case defines `body(int *p)`, which one item runs on 64 numbers of its own.
"""

import re
import subprocess
from pathlib import Path

import toolchain

from irpasses.include import DEVICE_FLAGS, INCLUDE_DIR, UNOPTIMISED_FLAGS
from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused

FOLDER = Path(__file__).parent / "cases"
IR_CASES, SOURCE_CASES = sorted(FOLDER.glob("*.ll")), sorted(FOLDER.glob("*.cpp"))
DPCPP_CASES = [case for case in SOURCE_CASES if "DPC++ refuses" not in case.read_text()]
NUMBERS = 64

_NAMES = """
using sycl::ext::intel::esimd::simd;
#define PIN(offset) ESIMD_PRIVATE ESIMD_REGISTER(offset)
"""
OUR_PRELUDE = "#include <sycl_lower.hpp>" + _NAMES
DPCPP_PRELUDE = f"""#include <sycl/sycl.hpp>
#include <sycl/ext/intel/esimd.hpp>
#define SYCL_ESIMD_VECTORIZE(width) [[intel::sycl_esimd_vectorize(width)]]{_NAMES}"""


def expectation(case):
    kind, *words = case.read_text().splitlines()[1].partition("EXPECT:")[2].split()
    return kind, words


def expected_copies(case):
    found = re.search(r"COPIES: (\d+)", case.read_text())
    return found and int(found[1])


def in_namespace(name, text):
    return f"namespace case_{name} {{\n{text}\n}}\n"


def our_kernel(name):
    return f"""SYCL_LOWER_KERNEL SYCL_ESIMD_KERNEL void run_{name}(sycl::nd_item<1> item, int *p) {{
      case_{name}::body(p + {NUMBERS} * item.get_global_id(0));
    }}
    """


def dpcpp_kernel(name):
    return f"""void run_{name}(sycl::queue &queue, int *p) {{
      queue.single_task<class run_{name}_kernel>([=]() SYCL_ESIMD_KERNEL {{ case_{name}::body(p); }});
    }}
    """


def dpcpp_source(texts):
    return DPCPP_PRELUDE + "".join(in_namespace(name, text) + dpcpp_kernel(name) for name, text in texts.items())


def run(command, **options):
    done = subprocess.run(command, capture_output=True, check=False, **options)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout


def from_clang(name, text):
    source = OUR_PRELUDE + in_namespace(name, text) + our_kernel(name)
    flags = [*DEVICE_FLAGS, "-O2", *UNOPTIMISED_FLAGS, "-I", INCLUDE_DIR]  # ocloc does not read the debug info
    command = [toolchain.TOOLS["clang"], *flags, "-c", "-emit-llvm", "-xc++", "-", "-o", "-"]
    return llvm.read(run(command, input=source.encode()), name)


def only_case(bitcode, case):
    """One case out of a module that holds them all, which saves a DPC++ run for each."""
    module = llvm.read(bitcode, case.name)
    own = f"{len(case.stem) + 5}case_{case.stem}"
    kept = [kernel.name for kernel in module.kernels() if f"run_{case.stem}_kernel" in kernel.name]
    remove_unused(module, [s.name for s in module.symbols() if s.name not in kept and own not in s.name])
    return module


def assembly(spirv, gpu, folder):
    """The instructions that ocloc makes, without the comments, which name every pin."""
    dump = folder / f"dump-{gpu}"
    environment = {"PATH": toolchain.PATH, "IGC_ShaderDumpEnable": "1", "IGC_DumpToCustomDir": str(dump)}
    command = [toolchain.TOOLS["ocloc"], "compile", "-file", spirv, "-spirv_input", "-device", gpu]
    run([*command, "-options", "-vc-codegen"], env=environment, cwd=folder)
    text = "".join(path.read_text() for path in sorted(dump.glob("VC_*.asm")))
    assert text, "ocloc made no assembly"
    return re.sub(r"//.*", "", text)


def to_spirv(module, folder):
    (folder / "m.bc").write_bytes(llvm.to_native(module).as_bitcode())
    translator = Path(toolchain.TOOLS["dpcpp"]).resolve().parent / "compiler" / "llvm-spirv"
    options = ["--spirv-ext=+SPV_INTEL_vector_compute", "--spirv-allow-unknown-intrinsics=llvm.genx."]
    run([translator, "m.bc", "-o", "m.spv", *options], cwd=folder, env=toolchain.dpcpp_environment())
    return folder / "m.spv"


def missing_registers(instructions, registers, gpu):
    """`registers` are tgllp's; those of pvc are twice as wide."""
    wanted = [f"r{int(name[1:]) // (2 if gpu == 'pvc' else 1)}" for name in registers]
    return [name for name in wanted if not re.search(rf"\b{name}\b", instructions)]
