"""Prints a kernel that opens 2^N item regions."""

import sys

levels = int(sys.argv[1])
print("define internal void @level0() !parallel_for_work_item !{} {\n  ret void\n}")
for level in range(1, levels + 1):
    call = f"  call void @level{level - 1}()\n"
    print(f"define internal void @level{level}() {{\n{call}{call}  ret void\n}}")
print(f"define spir_kernel void @kernel() {{\n  call void @level{levels}()\n  ret void\n}}")
