"""`sycl-lower-cc` and the CMake module with stock clang."""

import os
import shutil

import pytest
from commands import E2E, attempt, succeed

from irpasses.ir import llvm

PROJECT = E2E / "cmake_module"
SOURCE = [f"-I{PROJECT}/include", "-DOFFSET=77", PROJECT / "scale.cpp"]


@pytest.mark.parametrize(
    "flags",
    [
        "-fsycl -fsycl-device-only",
        "-fsycl -fsycl-device-only -O0 -g -S -emit-llvm",
        "-fsycl -fsycl-device-only -O2 -save-temps",
        "-cc1 -fsycl-is-device -triple spir64 -emit-llvm",
        "-cc1 -fsycl-is-device -triple spir -emit-llvm-bc -O2",
    ],
)
def test_writes_lowered_ir(flags, clang, tmp_path):
    succeed("sycl-lower-cc", clang, *flags.split(), *SOURCE, "-o", "out", cwd=tmp_path)
    output = (tmp_path / "out").read_bytes()
    assert output.startswith(b"BC") != ("-emit-llvm" in flags.split())
    [kernel] = llvm.read(output).kernels()
    assert kernel.name == "scale" and kernel.attributes.string("sycl-lowered") is not None


def test_a_cxx_error_is_clangs_own(clang, tmp_path):
    result = attempt("sycl-lower-cc", clang, "-fsycl", "-fsycl-device-only", SOURCE[-1], cwd=tmp_path)
    assert result.returncode == 1 and "'factor.hpp' file not found" in result.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_cmake_lowers_again_when_a_header_changes(generator, cmake, ninja, tmp_path):
    source, build = tmp_path / "my kernels é", tmp_path / "my build"
    shutil.copytree(PROJECT, source)
    modules = succeed("sycl-lower", "--cmake-dir").stdout.strip()
    succeed("cmake", "-S", source, "-B", build, "-G", generator, f"-DCMAKE_MODULE_PATH={modules}")
    succeed("cmake", "--build", build)
    assert "1234" in (build / "scale.ll").read_text()
    assert (build / "gpu/scale.spv").read_bytes().startswith(b"\x03\x02\x23\x07")
    assert "Lowering" not in succeed("cmake", "--build", build).stdout

    header = source / "include/factor.hpp"
    header.write_text("constexpr int factor = 4321;\n")
    os.utime(header, (0, (build / "scale.ll").stat().st_mtime + 1))
    succeed("cmake", "--build", build, "--target", "scale")
    assert "4321" in (build / "scale.ll").read_text()
