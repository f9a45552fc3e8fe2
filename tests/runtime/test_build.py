"""Sources, the cache, and what goes wrong in a build."""

import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import irpasses

REDUCE_IR = Path(__file__).parents[2] / "examples" / "reduce.ll"
HEADER = "#include <sycl_lower.hpp>\n"


def python(code, *arguments):
    return subprocess.Popen([sys.executable, "-c", code, *map(str, arguments)], stdout=subprocess.PIPE, text=True)


@pytest.mark.parametrize("form", ["path", "text", "lowered"])
def test_ir_needs_no_compiler(form, monkeypatch):
    monkeypatch.setenv("SYCL_LOWER_CLANG", "absent")
    source = {"path": REDUCE_IR, "text": REDUCE_IR.read_text(), "lowered": irpasses.lower(REDUCE_IR)}[form]
    x, out = np.arange(300, dtype=np.float32), np.zeros(2, np.float32)
    irpasses.build(source).reduce(x, out=out, count=300, groups=2)
    assert list(out) == [x[:256].sum(), x[256:].sum()]


def test_lowering_again_changes_nothing():
    lowered = irpasses.lower(REDUCE_IR)
    assert "ControlBarrier" in lowered and irpasses.lower(lowered) == lowered


@pytest.mark.parametrize("ir", [b"BC\xc0\xde" + bytes(range(60)), "define void @f( {\n"])
def test_broken_ir(ir):
    with pytest.raises(irpasses.LoweringError, match="LLVM"):
        irpasses.build(ir)


@pytest.mark.clang
def test_opencl_c():
    program = irpasses.build("""
        typedef struct { char tag; int step; } rule;
        kernel void ramp(global uint *out, local uint *tile, rule r) {
          tile[get_local_id(0)] = r.tag + r.step * get_local_id(0);
          barrier(CLK_LOCAL_MEM_FENCE);
          out[get_global_id(0)] = tile[2 - get_local_id(0)];
        }""")
    out = np.zeros(3, np.uint32)
    program.ramp(out, tile=3, r=(1, 10), groups=1, group_size=3)
    assert list(out) == [21, 11, 1]


def test_ir_from_dpcpp(dpcpp, dpcpp_env, tmp_path):
    (tmp_path / "app.cpp").write_text("""
        #include <sycl/sycl.hpp>
        void run(sycl::handler &h, int *out, int step) {
          h.parallel_for_work_group<class ramp>(sycl::range<1>(2), sycl::range<1>(2), [=](sycl::group<1> g) {
            int base = 100 * g.get_group_id(0);
            g.parallel_for_work_item([&](sycl::h_item<1> it) {
              out[it.get_global_id(0)] = base + step * it.get_local_id(0);
            });
          });
        }""")
    command = [dpcpp, "-fsycl", "-fsycl-device-only", "-Xclang", "-disable-llvm-passes", "app.cpp", "-o", "app.bc"]
    subprocess.run(command, cwd=tmp_path, env=dpcpp_env, check=True)
    out = np.zeros(4, np.int32)
    irpasses.build(tmp_path / "app.bc").ramp(out, 7, groups=2, group_size=2)
    assert list(out) == [0, 7, 100, 107]


def test_processes_share_the_cache_and_a_hit_loads_no_llvm(tmp_path, monkeypatch):
    monkeypatch.setenv("SYCL_LOWER_CACHE", str(tmp_path))
    code = "import irpasses, sys; irpasses.build(sys.argv[1]); print({'llvmlite', 'networkx'} & set(sys.modules))"
    first = [python(code, REDUCE_IR) for _ in range(2)]
    assert any(["llvmlite" in process.communicate()[0] for process in first])  # noqa: C419 (waits for both)
    assert [process.returncode for process in first] == [0, 0]
    assert python(code, REDUCE_IR).communicate()[0] == "set()\n"


def test_the_command_line_loads_neither_numpy_nor_pyopencl():
    code = "import irpasses.cli.lower, irpasses.pipeline, sys; print({'numpy', 'pyopencl'} & set(sys.modules))"
    assert python(code).communicate()[0] == "set()\n"


def test_a_missing_file():
    with pytest.raises(irpasses.LoweringError, match=r"absent\.cpp: error: cannot read"):
        irpasses.build("absent.cpp")


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("SYCL_LOWER_KERNEL void k() { oops(); }", ":2:30: error: use of undeclared identifier 'oops'"),
        ("int f(int); SYCL_LOWER_KERNEL void k(int *n) { *n = f(1); }", r"'f\(int\)' is neither a known builtin"),
        (
            "int f(int n) { return n ? f(n / 2) ^ n : 1; } SYCL_LOWER_KERNEL void k(int *n) { *n = f(*n); }",
            "recursive",
        ),
        ("void helper() {}", "the source has no kernel"),
        ("SYCL_LOWER_KERNEL int k() { return 1; }", ":2: error: a kernel returns nothing"),
        ("SYCL_LOWER_KERNEL void k(sycl::item<1>) {}", "cannot be a sycl::item"),
        ("SYCL_LOWER_KERNEL void k(int **rows) {}", "'rows' points to what the host cannot give"),
        ("union u { long n; int *p; }; SYCL_LOWER_KERNEL void k(u x) {}", "'x' is a union that holds a pointer"),
        ("struct s { ~s() {} }; SYCL_LOWER_KERNEL void k(s x) {}", "'x' is not trivially copyable"),
        ("struct s { int n[100000]; }; SYCL_LOWER_KERNEL void k(s x) {}", "beyond 1024 arguments"),
        ("void f(int n) { sycl::lower::kernel<class k>([&](sycl::group<1>) { n++; }); }", "'n' is a reference"),
        ("struct s { SYCL_LOWER_SPECIAL_CLASS; };", "one __init method: it is missing or overloaded"),
        ("struct s { SYCL_LOWER_SPECIAL_CLASS; void __init(); void __init(int); };", "missing or overloaded"),
        (
            "struct s { SYCL_LOWER_SPECIAL_CLASS; void __init(); void __finalize(int); };",
            "takes no parameters",
        ),
        ("struct s { int n; void __init(); }; SYCL_LOWER_KERNEL void k(s x) {}", "not marked as a special class"),
    ],
)
def test_refused_sources(code, message):
    with pytest.raises(irpasses.LoweringError, match=message):
        irpasses.build(HEADER + code)


def test_a_kernel_that_no_device_runs_leaves_the_others():
    program = irpasses.build(
        HEADER
        + """int f(int);
        SYCL_LOWER_KERNEL void broken(int *out) { *out = f(1); }
        SYCL_LOWER_KERNEL void sound(int *out) { *out = 7; }"""
    )
    out = np.zeros(1, np.int32)
    with pytest.raises(irpasses.LoweringError, match="neither a known builtin"):
        program.broken(out, groups=1)
    program.sound(out, groups=1, group_size=1)
    assert out == 7


def test_a_default_call_loads_no_driver(monkeypatch):
    monkeypatch.delenv("PYOPENCL_CTX", raising=False)
    code = """import irpasses, numpy, sys
program = irpasses.build(sys.argv[1])
program.reduce(numpy.ones(1, "f4"), numpy.ones(1, "f4"), 1, groups=1)
print((program.backend == "opencl") == ("pyopencl" in sys.modules))"""
    assert python(code, REDUCE_IR).communicate()[0] == "True\n"


def test_oclgrind_counts_as_a_gpu_and_the_verdict_is_its_own(oclgrind, monkeypatch):
    monkeypatch.delenv("PYOPENCL_CTX", raising=False)
    command = [sys.executable, "-c", "import irpasses, sys; print(irpasses.build(sys.argv[1]).device.name)", REDUCE_IR]
    names = [subprocess.check_output([*under, *command], text=True) for under in ([], [oclgrind], [])]
    assert ["Oclgrind" in name for name in names] == [False, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"backend": "metal"}, "there is no back end 'metal'"), ({"backend": "native", "form": "cl"}, "takes no queue")],
)
def test_a_back_end_that_makes_no_sense(options, message):
    with pytest.raises(irpasses.LoweringError, match=message):
        irpasses.build(REDUCE_IR, **options)
