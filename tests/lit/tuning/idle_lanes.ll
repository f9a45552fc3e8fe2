; A pure call runs in idle lanes too, with undefined arguments. Given `noundef`, LLVM would drop the test of the id.
; RUN: sycl-lower %s --device=cpu --group-size=128 | FileCheck %s
; RUN: sycl-lower %s | FileCheck %s --check-prefix=UNTUNED

target triple = "spir64-unknown-unknown"

; CHECK: call {{(spir_func )?}}<16 x float> @_Z16__spirv_ocl_fminDv16_fS_(<16 x float> splat (float 1.0{{.*}}), <16 x float> %
; UNTUNED: declare {{.*}}noundef float @_Z16__spirv_ocl_fminff(float noundef, float noundef)
declare noundef float @_Z16__spirv_ocl_fminff(float noundef, float noundef) nounwind willreturn memory(none)
declare i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32) nounwind willreturn memory(none)

@tile = internal addrspace(3) global [128 x float] undef

define spir_kernel void @kernel(ptr addrspace(1) %out) "sycl-lower-dimensions"="1" !work_group_scope !{} {
  call void @llvm.memset.p3.i64(ptr addrspace(3) @tile, i8 0, i64 512, i1 false)
  call void @region(ptr addrspace(1) %out)
  ret void
}

define internal void @region(ptr addrspace(1) %out) !parallel_for_work_item !{} {
  %id = call i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 0)
  %odd = mul i64 %id, %id
  %runs = icmp ult i64 %odd, 89
  br i1 %runs, label %body, label %end
body:
  %from = getelementptr float, ptr addrspace(3) @tile, i64 %id
  %value = load float, ptr addrspace(3) %from
  %least = call noundef float @_Z16__spirv_ocl_fminff(float noundef 1.0, float noundef %value)
  %to = getelementptr float, ptr addrspace(1) %out, i64 %id
  store float %least, ptr addrspace(1) %to
  br label %end
end:
  ret void
}
