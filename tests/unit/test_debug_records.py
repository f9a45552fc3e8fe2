"""Debug records keep nothing alive, and never make the output invalid."""

import pytest

from irpasses.ir import llvm
from irpasses.ir.symbols import remove_unused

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


@pytest.mark.parametrize("location", ["@table", "getelementptr (i8, ptr @table, i64 4)"])
def test_a_record_of_a_deleted_global_reads_as_optimised_out(location):
    module = llvm.read(SOURCE.replace("LOCATION", location))
    assert module.functions["f"].instructions()
    assert f"#dbg_value(ptr {location}," in llvm.to_text(module)
    remove_unused(module, ["table"])
    assert "#dbg_value(ptr poison," in llvm.to_text(module)
