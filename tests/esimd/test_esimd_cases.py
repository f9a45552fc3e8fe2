"""Each case, from each front end, does what its EXPECT line says, down to the assembly for both GPUs."""

from functools import cache

import esimd_cases as cases
import pytest

from irpasses import pipeline
from irpasses.errors import LoweringError
from irpasses.ir import llvm
from irpasses.passes import Options

GPUS = ("tgllp", "pvc")
ALL = [
    *(pytest.param("ir", case, id=case.name) for case in cases.IR_CASES),
    *(
        pytest.param(tool, case, id=f"{tool}-{case.stem}", marks=getattr(pytest.mark, tool))
        for tool, sources in (("clang", cases.SOURCE_CASES), ("dpcpp", cases.DPCPP_CASES))
        for case in sources
    ),
]
REFUSED = [entry for entry in ALL if cases.expectation(entry.values[1])[0] == "error"]
ACCEPTED = [entry for entry in ALL if entry not in REFUSED]


@pytest.fixture(scope="module")
def all_from_dpcpp(dpcpp, dpcpp_env, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dpcpp")
    (folder / "cases.cpp").write_text(cases.dpcpp_source({case.stem: case.read_text() for case in cases.DPCPP_CASES}))
    flags = ["-fsycl", "-fsycl-device-only", "-O2", "-Xclang", "-disable-llvm-passes"]
    cases.run([dpcpp, *flags, "cases.cpp", "-o", "cases.bc"], cwd=folder, env=dpcpp_env)
    return (folder / "cases.bc").read_bytes()


@pytest.fixture(scope="module")
def front_end_text(request):
    @cache
    def text(front_end, case):
        if front_end == "ir":
            return case.read_text()
        if front_end == "clang":
            return llvm.to_text(cases.from_clang(case.stem, case.read_text()))
        return llvm.to_text(cases.only_case(request.getfixturevalue("all_from_dpcpp"), case))

    return text


@cache
def lowered(text, gpu="tgllp"):
    module = llvm.read(text)
    pipeline.run(module, Options(gpu=gpu))
    return llvm.to_text(module)


@pytest.mark.parametrize(("front_end", "case"), REFUSED)
def test_refused(front_end, case, front_end_text):
    for gpu in GPUS:
        with pytest.raises(LoweringError) as refusal:
            lowered(front_end_text(front_end, case), gpu)
        assert [word for word in cases.expectation(case)[1] if word not in refusal.value.cause] == []


@pytest.mark.parametrize(("front_end", "case"), ACCEPTED)
def test_accepted(front_end, case, front_end_text):
    text = lowered(front_end_text(front_end, case))
    assert lowered(text) == text
    if (copies := cases.expected_copies(case)) is not None:
        assert sum(".copy" in name for name in llvm.read(text).globals) == copies


# DPC++'s own later step lowers its other intrinsics, so test_esimd_launcher.py takes its cases to the assembly.
@pytest.mark.dpcpp
@pytest.mark.ocloc
@pytest.mark.parametrize(("front_end", "case"), [entry for entry in ACCEPTED if entry.values[0] != "dpcpp"])
def test_registers_in_assembly(front_end, case, front_end_text, tmp_path):
    spirv = cases.to_spirv(llvm.read(lowered(front_end_text(front_end, case))), tmp_path)
    for gpu in GPUS:
        assert cases.missing_registers(cases.assembly(spirv, gpu, tmp_path), cases.expectation(case)[1], gpu) == []
