"""Emulated kernels give the values that the same C++ gives on the host, where a pin is a plain global."""

import ctypes
import random
import sys

import esimd_cases as cases
import numpy as np
import pytest

import irpasses
from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.esimd.emulation import EmulateEsimd
from irpasses.esimd.stale_reads import RepairStaleReads
from irpasses.include import INCLUDE_DIR
from irpasses.ir import llvm
from irpasses.passes import Options
from irpasses.pipeline import emit

ITEMS = 8
DATA = np.random.default_rng(6).integers(0, 1000, (ITEMS, cases.NUMBERS), dtype=np.int32)
RUN_ALL = f"""
import sys, numpy as np, irpasses
form, data, *files = sys.argv[1:]
for file in files:
    values, name = np.load(data), file.rpartition("/")[2].removesuffix(".ll")
    getattr(irpasses.build(file, form=form), "run_" + name)(values.reshape(-1), groups=2, group_size={ITEMS // 2})
    np.save(file + ".npy", values)
"""


def random_case(seed):
    """Moves values between two pins and two locals: whole and by lane, through references, in branches and loops."""
    rng = random.Random(seed)

    def number():
        return f"p[{rng.randrange(48, 64)}]"

    def place():
        a, b = rng.sample(["a", "b", "a", "b", "x", "y", "(*r)", "the_a()"], 2)
        return rng.choice([a, a, a, f"({number()} & 1 ? {a} : {b})"])

    def lane():
        return rng.choice([str(rng.randrange(16)), f"{number()} & 15"])

    def statement(depth):
        simple = [
            lambda: f"{place()} = {place()};",
            lambda: f"{place()} = {place()} {rng.choice('+-^')} {place()};",
            lambda: f"{place()} += {rng.randrange(9)};",
            lambda: f"{place()}[{lane()}] ^= {place()}[{lane()}];",
            lambda: f"{place()} = next_b() + {rng.choice('axy')};",
            lambda: f"exchange({place()}, {place()});",
            lambda: f"s += {place()}[{lane()}]; {place()} = y + s;",
            lambda: f"r = &{place()};",
        ]
        compound = [
            lambda: f"if ({number()} & 2) {{ {block(depth - 1, 2)} }} else {{ {block(depth - 1, 1)} }}",
            lambda: f"for (int i = {number()} & 3; i; --i) {{ {block(depth - 1, 3)} }}",
        ]
        return rng.choice(simple + compound * depth)()

    def block(depth, length):
        return " ".join(statement(depth) for _ in range(length))

    return f"""
    using vector = simd<int, 16>;
    PIN(2560) vector a;
    PIN(3072) vector b;
    vector &the_a() {{ return a; }}
    __attribute__((noinline)) vector next_b() {{ vector old = b; b += 1; return old; }}
    void exchange(vector &left, vector &right) {{ vector kept = left; left = right; right = kept; }}
    void body(int *p) {{
      vector x(p + 32), y(1, 2), *r = &a;
      int s = 1;
      a.copy_from(p), b.copy_from(p + 16);
      {block(2, 6)}
      a.copy_to(p), b.copy_to(p + 16), (x + y * 3 + *r + s).copy_to(p + 32);
    }}"""


TEXTS = {case.stem: case.read_text() for case in cases.SOURCE_CASES if cases.expectation(case)[0] == "register"}
TEXTS |= {f"random_{seed}": random_case(seed) for seed in range(8)}


@pytest.fixture(scope="module")
def expected(clang, tmp_path_factory):
    library = tmp_path_factory.mktemp("host") / "cases.so"
    source = cases.OUR_PRELUDE.replace("sycl_lower.hpp", "sycl_lower/esimd.hpp") + "".join(
        cases.in_namespace(name, text) + f'extern "C" void {name}(int *p) {{ case_{name}::body(p); }}\n'
        for name, text in TEXTS.items()
    )
    flags = ["-shared", "-fPIC", "-fwrapv", "-Wno-psabi", "-I", INCLUDE_DIR]
    cases.run([clang, *flags, "-xc++", "-", "-o", library], input=source.encode())
    results = {name: DATA.copy() for name in TEXTS}
    for name, values in results.items():
        for row in values:
            ctypes.CDLL(str(library))[name](row.ctypes)
    return results


@pytest.fixture(scope="module")
def front_end_ir(clang):
    return {name: llvm.to_text(cases.from_clang(name, text)) for name, text in TEXTS.items()}


def on_device(texts, form, environment, folder):
    np.save(folder / "data.npy", DATA)
    for name, text in texts.items():
        (folder / f"{name}.ll").write_text(text)
    files = [folder / f"{name}.ll" for name in texts]
    cases.run([sys.executable, "-c", RUN_ALL, form, folder / "data.npy", *files], env=environment)
    return {name: np.load(folder / f"{name}.ll.npy") for name in texts}


@pytest.mark.dpcpp
@pytest.mark.parametrize(("form", "names"), [("spirv", TEXTS), ("cl", ["bytes", "other_shapes", "random_0"])])
def test_values(form, names, expected, front_end_ir, dpcpp_env, tmp_path):
    results = on_device({name: front_end_ir[name] for name in names}, form, dpcpp_env, tmp_path)
    assert [name for name in names if not np.array_equal(results[name], expected[name])] == []
    assert not any(np.array_equal(values, DATA) for values in results.values())


def test_values_on_the_native_back_end(expected, front_end_ir):
    for name in ["bytes", "other_shapes", "random_0", "random_1"]:
        values, program = DATA.copy(), irpasses.build(front_end_ir[name], backend="native")
        program[f"run_{name}"](values.reshape(-1), groups=2, group_size=ITEMS // 2)
        assert np.array_equal(values, expected[name])


@pytest.mark.dpcpp
def test_a_missing_repair_shows(expected, front_end_ir, dpcpp_env, tmp_path):
    passes = [step for step in pipeline.PASSES if step is not RepairStaleReads]
    unrepaired = {}
    for name in [name for name in TEXTS if name.startswith(("stale_", "fresh_"))]:
        module = llvm.read(front_end_ir[name])
        pipeline.run(module, Options(), passes)
        EmulateEsimd().apply(module)
        unrepaired[name] = llvm.to_text(module)
    results = on_device(unrepaired, "spirv", dpcpp_env, tmp_path)
    wrong = [name for name in unrepaired if not np.array_equal(results[name], expected[name])]
    assert wrong == [name for name in unrepaired if name.startswith("stale_")]


@pytest.mark.clang
def test_a_pin_starts_as_garbage(device_env, tmp_path):
    module = cases.from_clang("unset", "PIN(2560) simd<int, 16> pin; void body(int *p) { pin.copy_to(p); }")
    values = on_device({"unset": llvm.to_text(module)}, "cl", device_env, tmp_path)["unset"]
    assert (values[:, :16].view(np.uint8) == 0xCD).all()


@pytest.mark.parametrize("form", ["cl", "ptx", "spirv"])
def test_each_form_is_emulated(form):
    text = (cases.FOLDER / "stale_read.ll").read_text()
    module = llvm.read(text)
    pipeline.run(module, Options())
    output = emit(module, form)
    assert b"changed_bits" in output
    assert b"genx" not in output

    hardware = "%z = call i32 @__esimd_lane_id()\n  %new ="
    module = llvm.read(text.replace("%new =", hardware) + "declare i32 @__esimd_lane_id()")
    pipeline.run(module, Options())
    with pytest.raises(LoweringError, match="'__esimd_lane_id' needs Intel's vector back end"):
        emit(module, form)
