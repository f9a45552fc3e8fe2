"""The affine forms of integers and addresses."""

from irpasses.analysis.affine import Affine, AffineAnalysis, Resized
from irpasses.ir import I64, llvm

SOURCE = """
define void @f(ptr %p, i32 %i, i32 %n) {
  %twice = shl i32 %i, 1
  %odd = or disjoint i32 %twice, 1
  %back = xor i32 %odd, -1
  %index = sub i32 %back, %n
  %cancelled = add i32 %index, %twice
  %address = getelementptr [3 x i32], ptr %p, i32 %i, i64 2
  %product = mul i32 %i, %n
  %overlapping = or i32 %twice, 2
  %sum = add i32 %product, %overlapping
  ret void
}
"""


def test_linear_steps_are_followed_and_others_become_terms():
    module = llvm.read(SOURCE)
    p, i, n = module.functions["f"].arguments
    values = {instruction.name: instruction for instruction in module.functions["f"].instructions()}

    def form(name):
        found = AffineAnalysis(module.layout).of(values[name])
        return dict(found.terms), found.constant

    assert form("index") == ({i: -2, n: -1}, -2)
    assert form("cancelled") == ({n: -1}, -2)
    assert form("address") == ({p: 1, Resized("sext", I64, Affine.of_term(i)): 12}, 8)
    assert form("sum") == ({values["product"]: 1, values["overlapping"]: 1}, 0)
