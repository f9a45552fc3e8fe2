"""Real ESIMD programs through sycl-lower-cc, and through the steps that DPC++ runs after it."""

import re
import subprocess

import esimd_cases as cases
import pytest

from irpasses.ir import llvm
from irpasses.launcher.scanning import has_pins, has_unlowered_code

ACCEPTED = [case for case in cases.DPCPP_CASES if cases.expectation(case)[0] == "register"]
MAIN = """
int main() {
  sycl::queue queue;
  int *p = sycl::malloc_shared<int>(1, queue);
  queue.parallel_for(1, [=](sycl::id<1> i) { p[i] = 42; }).wait();
  return p[0];
}
"""
PIN_AT_4096 = """
PIN(4096) simd<int, 16> upper_pin;
void run(sycl::queue &queue, int *p) {
  queue.single_task([=]() SYCL_ESIMD_KERNEL { upper_pin.copy_from(p); });
}
"""


def side_by_side():
    """Each case with its pins moved to registers of their own, for they share one module: its text and registers."""
    moved, end = {}, 2048
    for case in ACCEPTED:
        text, registers = case.read_text(), []
        for declaration, lanes, name in re.findall(r"(PIN\([1-9]\d*\) simd<[\w ]+, (\d+)> (\w+);)", text):
            text = text.replace(declaration, re.sub(r"\d+", str(end), declaration, count=1))
            registers += [f"r{end // 32}"] * (name != "unused")
            end += 128 if lanes == "24" else 64
        moved[case.stem] = text, registers
    return moved


@pytest.fixture(scope="module")
def built(dpcpp, dpcpp_env, tmp_path_factory):
    """A program with all accepted cases and an ordinary kernel, beside the SPIR-V of each of its kernels."""
    folder = tmp_path_factory.mktemp("launcher")
    (folder / "app.cpp").write_text(
        cases.dpcpp_source({name: text for name, (text, _) in side_by_side().items()}) + MAIN
    )
    flags = ["-fsycl", "-O2", "-w", "-fsycl-device-code-split=per_kernel", f"-save-offload-code={folder}"]
    cases.run(["sycl-lower-cc", dpcpp, *flags, "app.cpp", "-o", "app"], cwd=folder, env=dpcpp_env)
    return folder


@pytest.mark.dpcpp
def test_the_ordinary_kernel_runs(built, dpcpp_env):
    assert subprocess.run([built / "app"], env=dpcpp_env, check=False).returncode == 42


@pytest.mark.dpcpp
@pytest.mark.ocloc
@pytest.mark.parametrize("case", ACCEPTED, ids=lambda case: case.stem)
def test_registers_in_assembly(case, built, tmp_path):
    (spirv,) = (path for path in built.glob("*.spv") if f"run_{case.stem}_kernel".encode() in path.read_bytes())
    for gpu in ("tgllp", "pvc"):
        assert cases.missing_registers(cases.assembly(spirv, gpu, tmp_path), side_by_side()[case.stem][1], gpu) == []


def test_gpu_chooses_the_register_file(dpcpp, dpcpp_env, tmp_path):
    (tmp_path / "app.cpp").write_text(cases.DPCPP_PRELUDE + PIN_AT_4096)
    command = [dpcpp, "-fsycl", "-fsycl-device-only", "-g", "app.cpp", "-o", "app.bc"]

    def launch(*options):
        words = ["sycl-lower-cc", *options, *command]
        return subprocess.run(words, cwd=tmp_path, env=dpcpp_env, capture_output=True, text=True, check=False)

    refused = launch()
    assert refused.returncode == 1
    assert re.search(r"app.cpp:\d+: error: pin 'upper_pin' \(bytes 4096 to 4159\) does not fit", refused.stderr)
    assert not (tmp_path / "app.bc").exists()
    accepted = launch("--gpu=pvc", "--remarks")
    assert accepted.returncode == 0
    assert "pvc r64: pin 'upper_pin'" in accepted.stderr


def test_pins_of_two_files(dpcpp, dpcpp_env, tmp_path):
    def launch(*arguments, launcher=("sycl-lower-cc",)):
        words = [*launcher, dpcpp, "-fsycl", "-w", *arguments]
        return subprocess.run(words, cwd=tmp_path, env=dpcpp_env, capture_output=True, text=True, check=False)

    for name, offset in (("lower", 2048), ("upper", 2080)):
        text = PIN_AT_4096.replace("4096", str(offset)).replace("upper", name).replace("run", f"run_{name}")
        (tmp_path / f"{name}.cpp").write_text(cases.DPCPP_PRELUDE + text)
    assert launch("-c", "-fPIC", "lower.cpp", "upper.cpp").returncode == 0
    refused = launch("-shared", "lower.o", "upper.o", "-fsycl-device-code-split=off")
    assert refused.returncode == 1 and not (tmp_path / "a.out").exists()
    assert "pins 'lower_pin' (bytes 2048 to 2111) and 'upper_pin' (bytes 2080 to 2143) share" in refused.stderr
    assert launch("-shared", "lower.o", "upper.o", "-fsycl-device-code-split=per_source").returncode == 0

    assert launch("-fsycl-device-only", "lower.cpp", "-o", "stock.bc", launcher=()).returncode == 0
    assert has_unlowered_code(tmp_path / "stock.bc")


def test_pins_are_seen_in_bitcode(tmp_path):
    for padding in range(8):
        for attribute, expected in (("genx_volatile", True), ("genx_other", False)):
            text = f'@g = global i32 0 #0\nattributes #0 = {{ "a{"b" * padding}{"!" * (padding // 2)}" "{attribute}" }}'
            (tmp_path / "m.bc").write_bytes(llvm.to_native(llvm.read(text)).as_bitcode())
            assert has_pins(tmp_path / "m.bc") == expected
