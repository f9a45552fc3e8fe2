"""Every program of tests/conformance, through the launcher and through `sycl-lower` on DPC++'s marked IR.

Compiling `sycl.hpp` costs seconds, so the programs are built as one, each in a namespace of its own.
"""

import os
import re

import pytest
from commands import CONFORMANCE, attempt, refusal, succeed

from irpasses.launcher import driver
from irpasses.launcher.cc1 import is_device_job, value_of

SOURCES = {path.stem: path.read_text() for path in sorted(CONFORMANCE.glob("*.cpp"))}
# DPC++'s own lowering may write invalid IR for these, which must not take the others with it.
WITH_DESTRUCTOR = [name for name, text in SOURCES.items() if re.search(r"~\w+\(\)", text)]
WITHOUT_DESTRUCTOR = [name for name in SOURCES if name not in WITH_DESTRUCTOR]
DPCPP_ONLY = {path.stem: path.read_text() for path in sorted(CONFORMANCE.glob("dpcpp_only/*.cpp"))}
MODES = {
    "O2": ["icpx", "-O2"],
    "O0": ["icpx", "-O0"],
    "cpu": ["--device=cpu", "icpx", "-O2"],
    "gpu-g": ["--device=gpu", "icpx", "-O2", "-g"],
}


def batch(names, folder):
    """The arguments that build `folder/batch`, which runs the program that its argument names."""
    texts = SOURCES | DPCPP_ONLY
    lines = [line for name in names for line in re.findall(r"^#include .*", texts[name], re.MULTILINE)]
    for name in names:
        lines += [f"namespace {name}_test {{", f'#include "{name}.cpp"', "}"]
        lines += [f"#undef {macro}" for macro in re.findall(r"^#define (\w+)", texts[name], re.MULTILINE)]
    cases = [f'  if (argv[1] == std::string("{name}")) return {name}_test::main();' for name in names]
    (folder / "batch.cpp").write_text("\n".join([*lines, "int main(int, char **argv) {", *cases, "  return 2;", "}"]))
    # With an image for each kernel, a run compiles only its own.
    split = "-fsycl-device-code-split=per_kernel"
    includes = [f"-I{CONFORMANCE}", f"-I{CONFORMANCE / 'dpcpp_only'}"]
    return ["-fsycl", split, *includes, str(folder / "batch.cpp"), "-o", str(folder / "batch")]


def assert_passes(folder, name, environment):
    assert succeed(folder / "batch", name, env=environment, timeout=120).stdout.splitlines()[-1] == "PASS"


@pytest.fixture(scope="module", params=MODES)
def launched(request, tmp_path_factory, dpcpp_env):
    folder = tmp_path_factory.mktemp("launched")
    succeed("sycl-lower-cc", *MODES[request.param], *batch(SOURCES, folder), env=dpcpp_env)
    return folder


@pytest.mark.parametrize("name", SOURCES)
def test_through_the_launcher(name, launched, dpcpp_env):
    assert_passes(launched, name, dpcpp_env)


@pytest.fixture(scope="module", params=[["icpx", "-O2"], ["--device=cpu", "icpx", "-O0"]], ids=["O2", "cpu-O0"])
def launched_dpcpp_only(request, tmp_path_factory, dpcpp_env):
    folder = tmp_path_factory.mktemp("dpcpp_only")
    succeed("sycl-lower-cc", *request.param, *batch(DPCPP_ONLY, folder), env=dpcpp_env)
    return folder


@pytest.mark.parametrize("name", DPCPP_ONLY)
def test_dpcpp_only(name, launched_dpcpp_only, dpcpp_env):
    assert_passes(launched_dpcpp_only, name, dpcpp_env)


def build_from_marked_ir(names, folder, environment):
    """Replays icpx's jobs with `sycl-lower` after the device front end. False if that wrote invalid IR."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "environ", environment)
        jobs = driver.plan(["icpx", "-O2", *batch(names, folder)], folder).jobs
    for job in jobs:
        if not is_device_job(job):
            succeed(*job, env=environment)
            continue
        marked, lowered = value_of(job, "-o"), folder / "lowered.ll"
        succeed(*job, "-disable-llvm-passes", env=environment)
        lowering = ["sycl-lower", marked, "--llvm-version=21", "-o", lowered]
        if attempt("opt-22", "-passes=verify", "-disable-output", marked).returncode:
            assert "invalid LLVM IR" in refusal(*lowering)
            return False
        succeed(*lowering)
        optimise = ["-cc1", "-triple", value_of(job, "-triple"), "-O2", "-mllvm", "-sycl-opt", "-emit-llvm-bc"]
        succeed(job[0], *optimise, "-x", "ir", lowered, "-o", marked, env=environment)
    return True


@pytest.fixture(scope="module")
def from_marked_ir(tmp_path_factory, dpcpp_env, opt):
    folder = tmp_path_factory.mktemp("marked")
    assert build_from_marked_ir(WITHOUT_DESTRUCTOR, folder, dpcpp_env)
    return folder


@pytest.mark.parametrize("name", WITHOUT_DESTRUCTOR)
def test_marked_ir(name, from_marked_ir, dpcpp_env):
    assert_passes(from_marked_ir, name, dpcpp_env)


@pytest.mark.parametrize("name", WITH_DESTRUCTOR)
def test_marked_ir_is_right_or_invalid_and_refused(name, tmp_path, dpcpp_env, opt):
    if build_from_marked_ir([name], tmp_path, dpcpp_env):
        assert_passes(tmp_path, name, dpcpp_env)
