"""The commands of the manual's pages on the two programs, on tuning and on adding a pass."""

import re
import shutil
import sys

from commands import CONFORMANCE, E2E, succeed

ROOT = E2E.parents[1]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def test_command_line(tmp_path):
    shutil.copy(ROOT / "examples/reduce.cpp", tmp_path)
    shutil.copy(ROOT / "examples/reduce.ll", tmp_path)
    result = succeed("sh", "-ec", "".join(blocks("command-line.md", "sh")), cwd=tmp_path)
    assert "remark: barrier" in result.stderr
    assert succeed("sycl-lower", tmp_path / "lowered.ll").stdout == (tmp_path / "lowered.ll").read_text()
    assert (tmp_path / "reduce.spv").read_bytes().startswith(b"\x03\x02\x23\x07")


def test_tuning(tmp_path):
    shutil.copy(ROOT / "examples/reduce.ll", tmp_path)
    result = succeed("sh", "-ec", "".join(blocks("tuning.md", "sh")), cwd=tmp_path)
    assert "one physical item runs the whole group" in result.stderr
    assert "ControlBarrier" not in (tmp_path / "cpu.ll").read_text()
    assert "llvm.nvvm.shfl" in (tmp_path / "gpu.ll").read_text()


def test_the_example_pass():
    (code,) = blocks("architecture.md", "python")
    assert "store i32 %x" in succeed(sys.executable, "-c", f"{code}\nprint(llvm.to_text(module))").stdout


def test_the_readme_kernel(tmp_path):
    (source,), (lowered,), (script,) = (blocks("../README.md", language) for language in ("cpp", "c", "python"))
    (tmp_path / "reverse.cpp").write_text(source)
    printed = succeed(sys.executable, "-c", script, cwd=tmp_path).stdout
    assert printed == "[63 62 61] [ 63 127]\n" and printed in script
    assert lowered in succeed("sycl-lower", "reverse.cpp", "--emit=cl", cwd=tmp_path).stdout


def test_every_option_is_described():
    for program, page in (("sycl-lower", "command-line.md"), ("sycl-lower-cc", "dpcpp.md")):
        options = set(re.findall(r"--[a-z-]+", succeed(program, "--help").stdout)) - {"--help", "--version"}
        assert options <= set(re.findall(r"--[a-z-]+", (ROOT / "docs" / page).read_text()))


def test_dpcpp_builds(tmp_path, dpcpp_env, clang, cmake, ninja):
    shutil.copy(CONFORMANCE / "write_after_read.cpp", tmp_path / "app.cpp")
    shutil.copy(CONFORMANCE / "check.hpp", tmp_path)
    shutil.copy(ROOT / "examples/reduce.cpp", tmp_path)
    (tmp_path / "CMakeLists.txt").write_text("".join(blocks("dpcpp.md", "cmake")))
    result = succeed("sh", "-ec", "".join(blocks("dpcpp.md", "sh")), cwd=tmp_path, env=dpcpp_env)
    assert result.stdout.splitlines().count("PASS") == 2
    assert (tmp_path / "reduce.bc").read_bytes().startswith(b"BC")
