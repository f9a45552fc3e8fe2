"""Our PTX, as far as it can be checked without a GPU."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from cuda.pathfinder import find_nvidia_binary_utility
from library_module import FORMULAS, LIBDEVICE, module_calling

from irpasses.hardware.target import Target
from irpasses.ir import llvm
from irpasses.pipeline import emit
from irpasses.targets.ptx import PTX_VERSIONS, VARIABLES_NOTE, cuda_target

HERE = Path(__file__).parent
HOPPER = cuda_target("GPU", 9, 0)
WITHOUT_LIBDEVICE = "import sys; sys.modules['cuda'] = None; from irpasses.cli.lower import main; sys.exit(main())"


def assemble(ptx, folder, architecture="sm_90"):
    (folder / "k.ptx").write_bytes(ptx)
    ptxas = find_nvidia_binary_utility("ptxas")
    subprocess.run([ptxas, "-O0", "--warning-as-error", "-arch", architecture, "k.ptx"], cwd=folder, check=True)


@pytest.mark.parametrize(("real", "target"), [("float", Target()), ("double", HOPPER)])
def test_the_whole_library_is_defined_and_assembles(real, target, tmp_path):
    ptx = emit(llvm.read(module_calling(FORMULAS | LIBDEVICE, real)), "ptx", target=target)
    assert not re.search(rb"\.extern|\.visible \.func|\.weak", ptx)
    assemble(ptx, tmp_path)


@pytest.mark.parametrize("architecture", [*PTX_VERSIONS, 130])
def test_each_architecture_gets_the_newest_ptx_that_it_runs(architecture, tmp_path):
    target = cuda_target("GPU", *divmod(architecture, 10))
    ptx = emit(llvm.read(module_calling({"fdim": ("xy", 0)}, "float")), "ptx", target=target)
    assert f".target sm_{min(architecture, 121)}\n".encode() in ptx and b"envreg" not in ptx
    assemble(ptx, tmp_path, f"sm_{min(max(architecture, 75), 121)}")


@pytest.mark.parametrize("source", ["tests/cuda/kernels.cpp", "examples/heat.cpp", "examples/add_norm.cpp"])
def test_tuned_kernels_assemble_for_cuda(source, tmp_path):
    size = "16,16" if "heat" in source else "128"
    options = ["-DTILE=16", "-DSIZE=128", *(["--device=gpu", f"--group-size={size}"] if "examples" in source else [])]
    lowered = subprocess.check_output(["sycl-lower", HERE.parents[1] / source, "--no-workarounds", *options])
    ptx = emit(llvm.read(lowered), "ptx", target=HOPPER)
    assert b"envreg" not in ptx and b".ptr .shared" not in ptx
    assert (b".extern .shared .align 128" in ptx) == (b"atom.global.exch" in ptx) == ("tests" in source)
    assert sorted(json.loads(ptx.rpartition(VARIABLES_NOTE)[2]).values())[-1] == 80_000 * ("tests" in source)
    assemble(ptx, tmp_path)


def test_only_a_kernel_that_needs_libdevice_is_refused_without_it():
    def emitted(*names):
        source = module_calling(dict.fromkeys(names, ("x", 0)), "float")
        command = [sys.executable, "-c", WITHOUT_LIBDEVICE, "-", "--emit=ptx"]
        return subprocess.run(command, input=source, capture_output=True, text=True)

    assert ".entry library(" in emitted("sqrt", "round", "native_exp").stdout
    refused = emitted("sqrt", "tanpi")
    assert refused.returncode == 1 and not refused.stdout
    assert "from NVIDIA's libdevice" in refused.stderr and "[cuda]" in refused.stderr


def test_the_formulas_agree_with_a_drivers_library(dpcpp_env):
    subprocess.run([sys.executable, HERE / "formulas_on_device.py"], env=dpcpp_env, check=True)
