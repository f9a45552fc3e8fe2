"""Debug records keep nothing alive, and never make the output invalid."""

import pytest

import irpasses
from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused
from irpasses.runtime.compiling.compiler import compile_source
from irpasses.runtime.compiling.sources import read_source

SOURCE = """
@table = internal constant [2 x i32] [i32 1, i32 2]
define void @f() !dbg !3 {
    #dbg_value(ptr LOCATION, !4, !DIExpression(), !5)
  ret void
}
!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "a.cpp", directory: "")
!3 = distinct !DISubprogram(name: "f", file: !2, type: !DISubroutineType(types: !{}), unit: !1)
!4 = !DILocalVariable(name: "p", scope: !3)
!5 = !DILocation(line: 1, scope: !3)
"""
WITH_A_LOOP = """#include <sycl_lower.hpp>
SYCL_LOWER_KERNEL void square(sycl::group<1> g, float *x, int rounds) {
  for (int round = 0; round < rounds; round++)
    g.parallel_for_work_item([&](sycl::h_item<1> it) { x[it.get_global_id(0)] *= x[it.get_global_id(0)]; });
}
"""


@pytest.mark.parametrize("location", ["@table", "getelementptr (i8, ptr @table, i64 4)"])
def test_a_record_of_a_deleted_global_reads_as_optimised_out(location):
    module = llvm.read(SOURCE.replace("LOCATION", location))
    assert module.functions["f"].instructions()
    assert f"#dbg_value(ptr {location}," in llvm.to_text(module)
    remove_unused(module, ["table"])
    assert "#dbg_value(ptr poison," in llvm.to_text(module)


def test_tuned_code_keeps_no_location_in_its_loops(clang):
    """DPC++'s linker would take all of the module's debug info for invalid."""
    ir = compile_source(read_source(WITH_A_LOOP), {}, [], ["-g"], clang)
    module = llvm.read(irpasses.lower(ir, device="cpu", group_size=256))

    def kinds_in_loops(kernel):
        loops = (i.metadata["llvm.loop"] for i in module.functions[kernel].instructions() if "llvm.loop" in i.metadata)
        return {module.metadata.kind(item) for loop in loops for item in module.metadata.items(loop)}

    assert "DILocation" in kinds_in_loops("square")
    assert kinds_in_loops("square__256x1x1") == {""}
