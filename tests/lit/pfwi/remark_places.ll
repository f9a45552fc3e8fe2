; With debug info, remarks give the source's names and lines.
; RUN: sycl-lower %s --remarks --disable-output 2>&1 | FileCheck %s
; RUN: sycl-lower %s --disable-output 2>&1 | not grep remark

target triple = "spir64-unknown-unknown"

; CHECK: app.cpp:3: remark: 'total' (4 bytes) goes to local memory: items write it
; CHECK: app.cpp:6:9: remark: barrier (local): items write 'total' at app.cpp:12:7, then the leader reads 'total' at app.cpp:6:9
define spir_kernel void @kernel(ptr addrspace(1) %out) !dbg !3 {
  %1 = alloca i32
    #dbg_declare(ptr %1, !6, !DIExpression(), !DILocation(line: 3, column: 7, scope: !3))
  call void @region(ptr %1), !dbg !DILocation(line: 4, column: 5, scope: !3)
  %2 = load i32, ptr %1, !dbg !DILocation(line: 6, column: 9, scope: !3)
  store i32 %2, ptr addrspace(1) %out, !dbg !DILocation(line: 6, column: 3, scope: !3)
  ret void
}

define internal void @region(ptr %total) !dbg !5 !parallel_for_work_item !{} {
  %old = atomicrmw add ptr %total, i32 1 monotonic, !dbg !DILocation(line: 12, column: 7, scope: !5)
  ret void
}

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "app.cpp", directory: "")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "kernel", file: !1, line: 2, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!4 = !DISubroutineType(types: !{})
!5 = distinct !DISubprogram(name: "region", file: !1, line: 11, type: !4, spFlags: DISPFlagDefinition, unit: !0)
!6 = !DILocalVariable(name: "total", scope: !3, file: !1, line: 3, type: !7)
!7 = !DIBasicType(name: "int", size: 32, encoding: DW_ATE_signed)
