"""The reader and the writer on what compilers really emit, and on damaged forms of it."""

import random
import re

import pytest
from commands import CONFORMANCE, E2E, PROGRAMS, succeed

from irpasses.errors import LoweringError
from irpasses.include import CLANG_FLAGS
from irpasses.ir import llvm
from irpasses.support.isolation import forked
from irpasses.targets.older_llvm import text_for

LIT = E2E.parent / "lit"
SPELLINGS = LIT / "older_llvm/spellings.ll"
LEVELS = ["-O0", "-O2", "-O2 -g"]
TYPED_POINTERS = """
target triple = "spir64-unknown-unknown"
%pair = type { i32, float }
declare void @llvm.lifetime.start.p0i8(i64, i8* nocapture) argmemonly
define spir_kernel void @k(%pair addrspace(1)* nocapture %out) {
  %x = alloca i32
  %bytes = bitcast i32* %x to i8*
  call void @llvm.lifetime.start.p0i8(i64 4, i8* %bytes)
  %second = getelementptr %pair, %pair addrspace(1)* %out, i64 0, i32 1
  store float 1.5, float addrspace(1)* %second
  ret void
}
"""


def assert_round_trips(data):
    """Parsing every body and printing it again gives what LLVM itself makes of the input."""
    untouched, parsed = llvm.read(data), llvm.read(data)
    assert all(function.blocks for function in parsed.definitions())

    def code(module):  # an edited body keeps only simple debug records, which renumbers metadata
        lines = (line for line in llvm.to_text(module).splitlines() if not line.lstrip().startswith(("#dbg_", "!")))
        return [re.sub(r"![0-9]+|\s*; preds.*", "", line) for line in lines]

    assert code(parsed) == code(untouched)
    return parsed


@pytest.mark.parametrize("flags", [*LEVELS, "-g -O2 -Xclang -disable-llvm-passes"])
def test_dpcpp_output(flags, dpcpp_env, tmp_path):
    source, bitcode = PROGRAMS / "extensions.cpp", tmp_path / "a.bc"
    command = ["icpx", "-fsycl", "-fsycl-device-only", "-DHIERARCHICAL", f"-I{CONFORMANCE}", source, "-o", bitcode]
    succeed(*command, *flags.split(), env=dpcpp_env)
    module = assert_round_trips(bitcode.read_bytes())
    # DPC++ reads it back, even after LLVM 22's optimiser has been at it.
    for data in (bitcode.read_bytes(), succeed("opt-22", "-O2", bitcode, text=False).stdout):
        text = text_for(llvm.read(data), 21)
        succeed("icpx", "-cc1", "-triple", module.triple, "-emit-llvm-only", "-x", "ir", input=text, env=dpcpp_env)


@pytest.mark.parametrize("flags", LEVELS)
def test_clang_output(flags, clang, llvm19):
    project = E2E / "cmake_module"
    kept = [flag for flag in CLANG_FLAGS if flag not in ("-Xclang", "-disable-llvm-passes", "-g", "-fstandalone-debug")]
    command = [clang, *kept, *flags.split(), f"-I{project}/include", "-DOFFSET=1", project / "scale.cpp", "-o", "-"]
    module = assert_round_trips(succeed(*command, text=False).stdout)
    assert_round_trips(succeed(llvm19, input=text_for(module, 19).encode(), text=False).stdout)


def test_every_new_spelling_reaches_llvm_19(llvm19):
    text = text_for(llvm.read(SPELLINGS.read_bytes()), 19)
    assert_round_trips(text)
    assert_round_trips(succeed(llvm19, input=text.encode(), text=False).stdout)


def test_every_new_spelling_reaches_dpcpp(dpcpp_env):
    text = text_for(llvm.read(SPELLINGS.read_bytes()), 21)
    succeed("icpx", "-cc1", "-triple", "spir64", "-emit-llvm-only", "-x", "ir", input=text, env=dpcpp_env)


def test_typed_pointers_as_text():
    assert "store float 1.500000e+00, ptr addrspace(1) %second" in llvm.to_text(assert_round_trips(TYPED_POINTERS))


def test_bitcode_of_llvm_14(llvm14):
    bitcode = succeed(llvm14, input=TYPED_POINTERS.encode(), text=False).stdout
    assert "store float 1.500000e+00, ptr addrspace(1) %second" in llvm.to_text(assert_round_trips(bitcode))


def test_damaged_text_round_trips_or_is_refused():
    samples = [re.sub(r"^;.*\n", "", path.read_text(), flags=re.M) for path in sorted(LIT.rglob("*.ll"))]
    dice, read = random.Random(1), 0
    for _ in range(400):
        words = re.findall(r'[%@!#]?[-\w.]+|"[^"]*"|\s+|.', dice.choice(samples))
        at = dice.randrange(len(words))
        words[at : at + dice.randrange(3)] = dice.sample(words, dice.randrange(2))
        text = "".join(words)
        try:
            read += forked(lambda text=text: bool(assert_round_trips(text)), "fuzz", "none")
        except LoweringError as error:
            assert "internal error" not in error.cause, text
    assert read > 20
