"""Which compiler is used, which language a source is taken for, and `sycl-lower` on source files."""

import subprocess
import sys
import traceback

import pytest

from irpasses import CompileError, LoweringError, build
from irpasses.runtime.compiling.clang import Clang
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source

KERNEL = "#include <sycl_lower.hpp>\nSYCL_LOWER_KERNEL void store(int *out) { *out = VALUE; }\n"
OPENCL = "kernel void store(global int *out) { out[get_global_id(0)] = VALUE; }\n"
IR = "define spir_kernel void @k() {\n  ret void\n}\n"


def lower(*arguments, **options):
    return subprocess.run(["sycl-lower", *arguments], capture_output=True, text=True, timeout=120, **options)


def test_the_order_in_which_compilers_are_chosen(tmp_path, monkeypatch):
    for name in ("clang++-22", "in-variable", "in-argument"):
        (tmp_path / name).touch(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Clang.find().is_zig
    monkeypatch.setitem(sys.modules, "ziglang", None)
    assert Clang.find().path == str(tmp_path / "clang++-22")
    monkeypatch.setenv("SYCL_LOWER_CLANG", "in-variable")
    assert Clang.find().path == str(tmp_path / "in-variable")
    assert Clang.find("in-argument").path == str(tmp_path / "in-argument")


def test_no_compiler(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setitem(sys.modules, "ziglang", None)
    with pytest.raises(CompileError, match=r"(?s)no clang was found.*\.\[clang\].*apt install clang-22"):
        compile_source(read_source("int x;"), {}, [], [], None)


def test_a_working_directory_that_is_gone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tmp_path.rmdir()
    with pytest.raises(LoweringError, match="working directory has been deleted"):
        build(KERNEL)


def test_a_compiler_of_another_version(tmp_path):
    (tmp_path / "clang").write_text("#!/bin/sh\necho 14.0.6\n")
    (tmp_path / "clang").chmod(0o755)
    with pytest.raises(CompileError, match=r"version '14\.0\.6'"):
        compile_source(read_source("int x;"), {}, [], [], str(tmp_path / "clang"))


def test_the_packaged_compiler_reads_no_header_of_the_system(tmp_path):
    source = read_source("#include <cassert>\n#include <cmath>\n#include <cstdint>\nint x;")
    compile_source(source, {}, [], ["-MD", "-MF", str(tmp_path / "rule")], None)
    headers = [word for word in (tmp_path / "rule").read_text().split() if word.startswith("/")]
    assert any(header.endswith("/math.h") for header in headers)
    assert not [header for header in headers if header.startswith("/usr/include")]


def test_an_error_is_clangs_and_hides_our_frames(each_clang):
    with pytest.raises(CompileError, match=r":2:49: error: use of undeclared identifier 'VALUE'") as raised:
        compile_source(read_source(KERNEL), {}, [], [], each_clang)
    assert [frame.name for frame in traceback.extract_tb(raised.tb)][1:] == ["compile_source"]


@pytest.mark.parametrize(
    ("name", "text", "language"),
    [
        (None, "/*\n  define SIZE first, see @ref sizes\n*/\n" + KERNEL, "c++"),
        (None, 'auto ir = R"(\ntarget triple = "spir64"\n; ModuleID\n)";\n' + KERNEL, "c++"),
        (None, "// was: kernel void f()\n#include <mine.hpp>\n", "c++"),
        (None, "// ported from sycl::group\n" + OPENCL, "opencl"),
        (None, "kernel void sycl_port() {}", "opencl"),
        (None, "\ufeff; #include <x>\r\n\r\n" + IR, "llvm"),
        (None, "%pair = type { i32, i32 }\n" + IR, "llvm"),
        ("k.cpp", "; ModuleID\n" + KERNEL, "c++"),
        ("k.txt", "/*\ndefine N @here\n*/" + KERNEL, "c++"),
        ("k.txt", IR, "llvm"),
        ("K.CL", "", "opencl"),
    ],
)
def test_the_language_of_a_source(name, text, language, tmp_path):
    if name:
        (tmp_path / name).write_text(text)
    assert read_source(tmp_path / name if name else text).language == language


def test_the_command_compiles_cxx(each_clang, tmp_path):
    (tmp_path / "my headers é").mkdir()
    (tmp_path / "my headers é/value.h").write_text("#warning mind this\n#define VALUE (BASE + 1)\n")
    (tmp_path / "my kernel é.cpp").write_text('#include "value.h"\r\n' + KERNEL, "utf-8-sig")
    done = lower("my kernel é.cpp", "-I", "my headers é", "-DBASE=4320", f"--clang={each_clang}", cwd=tmp_path)
    assert "store i32 4321" in done.stdout and '"sycl-lower-flat"' in done.stdout
    assert "warning: mind this" in done.stderr


def test_an_attribute_after_the_parameters_keeps_macros_and_lines(each_clang, tmp_path):
    (tmp_path / "forced.h").write_text("struct defined_once {};\n#define TIMES 3\n")
    (tmp_path / "k.cpp").write_text("""#include <cmath>
        #include <sycl_lower.hpp>
        void f(float *out) {
          sycl::lower::kernel<class k>([=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(SIZE)]] {
            #pragma unroll TIMES
            for (int i = 0; i < *out; ++i) out[i + 1] = i;
          });
        }""")
    done = lower("k.cpp", "-DSIZE=48", "--clang-option=-includeforced.h", f"--clang={each_clang}", cwd=tmp_path)
    assert done.stderr == ""
    assert "!{i32 48, i32 1, i32 1}" in done.stdout and '"llvm.loop.unroll.count", i32 3' in done.stdout
    assert 'DIFile(filename: "k.cpp"' in done.stdout


@pytest.mark.clang
def test_the_command_compiles_opencl_c_from_standard_input():
    done = lower("-x", "opencl", "--clang-option=-DVALUE=4321", input=OPENCL)
    assert "store i32 4321" in done.stdout


def test_the_command_shows_clangs_error(tmp_path):
    (tmp_path / "k.cpp").write_text(KERNEL)
    done = lower("k.cpp", "-o", "k.ll", cwd=tmp_path)
    assert done.returncode == 1 and "k.cpp:2:49: error: use of undeclared" in done.stderr
    assert "Traceback" not in done.stderr and not (tmp_path / "k.ll").exists()
