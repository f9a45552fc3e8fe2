; examples/reduce.cpp as clang 22 compiles it, not yet lowered. tools/regenerate-example-ir writes this file.
source_filename = "examples/reduce.cpp"
target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G1"
target triple = "spirv64-unknown-unknown"

%"class.sycl::_V1::group" = type { i8 }
%"class.sycl::_V1::range" = type { %"struct.sycl::_V1::detail::coordinates" }
%"struct.sycl::_V1::detail::coordinates" = type { [1 x i64] }
%class.anon = type { ptr addrspace(4), ptr addrspace(4), ptr addrspace(4), ptr addrspace(4) }
%class.anon.0 = type { ptr addrspace(4), ptr addrspace(4) }
%"class.sycl::_V1::h_item" = type { %"class.sycl::_V1::id", %"class.sycl::_V1::range" }
%"class.sycl::_V1::id" = type { %"struct.sycl::_V1::detail::coordinates.1" }
%"struct.sycl::_V1::detail::coordinates.1" = type { [1 x i64] }
%"class.sycl::_V1::sampler" = type { i32 }
%"struct.sycl::_V1::detail::sampler_handle" = type { i32 }
%"class.sycl::_V1::stream" = type <{ ptr addrspace(4), i32, [4 x i8] }>

$_ZN4sycl3_V16detail15optimiser_probeEv = comdat any

$_ZN4sycl3_V15rangeILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm = comdat any

$_ZNK4sycl3_V16detail13group_queriesILi1EE12get_group_idEi = comdat any

$_ZN4sycl3_V16detail13special_class8describeINS0_7samplerEEEPT_S6_ = comdat any

$_ZN4sycl3_V16detail13special_class4initINS0_7samplerEEEDTadsrT_6__initEi = comdat any

$_ZN4sycl3_V16detail13special_class10init_esimdINS0_7samplerEEEbz = comdat any

$_ZN4sycl3_V16detail13special_class12init_stridedINS0_7samplerEEEbz = comdat any

$_ZN4sycl3_V16detail13special_class8finalizeINS0_7samplerEEEbz = comdat any

$_ZN4sycl3_V17sampler6__initENS0_6detail14sampler_handleE = comdat any

$_ZN4sycl3_V16detail13special_class8describeINS0_6streamEEEPT_S6_ = comdat any

$_ZN4sycl3_V16detail13special_class4initINS0_6streamEEEDTadsrT_6__initEi = comdat any

$_ZN4sycl3_V16detail13special_class10init_esimdINS0_6streamEEEbz = comdat any

$_ZN4sycl3_V16detail13special_class12init_stridedINS0_6streamEEEbz = comdat any

$_ZN4sycl3_V16detail13special_class8finalizeINS0_6streamEEEbz = comdat any

$_ZN4sycl3_V16stream6__initEPjj = comdat any

$_ZN4sycl3_V12idILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm = comdat any

$_ZN4sycl3_V16h_itemILi1EEC2ERKNS0_2idILi1EEERKNS0_5rangeILi1EEE = comdat any

$_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi = comdat any

@.str = private unnamed_addr addrspace(1) constant [17 x i8] c"sycl_unoptimised\00", section "llvm.metadata"
@.str.1 = private unnamed_addr addrspace(1) constant [39 x i8] c"irpasses/include/sycl_lower/kernel.hpp\00", section "llvm.metadata"
@.str.2 = private unnamed_addr addrspace(1) constant [12 x i8] c"sycl_kernel\00", section "llvm.metadata"
@.str.3 = private unnamed_addr addrspace(1) constant [20 x i8] c"examples/reduce.cpp\00", section "llvm.metadata"
@.str.4 = private unnamed_addr addrspace(1) constant [23 x i8] c"parallel_for_work_item\00", section "llvm.metadata"
@.str.5 = private unnamed_addr addrspace(1) constant [38 x i8] c"irpasses/include/sycl_lower/group.hpp\00", section "llvm.metadata"
@.str.6 = private unnamed_addr addrspace(1) constant [19 x i8] c"sycl_special_class\00", section "llvm.metadata"
@.str.7 = private unnamed_addr addrspace(1) constant [40 x i8] c"irpasses/include/sycl_lower/special.hpp\00", section "llvm.metadata"
@llvm.global.annotations = appending addrspace(1) global [6 x { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) }] [{ ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_ZN4sycl3_V16detail15optimiser_probeEv to ptr addrspace(1)), ptr addrspace(1) @.str, ptr addrspace(1) @.str.1, i32 19, ptr addrspace(1) null }, { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_Z6reduceN4sycl3_V15groupILi1EEEPKfPfm to ptr addrspace(1)), ptr addrspace(1) @.str.2, ptr addrspace(1) @.str.3, i32 6, ptr addrspace(1) null }, { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE_EEvNS0_5rangeILi1EEERKT_ to ptr addrspace(1)), ptr addrspace(1) @.str.4, ptr addrspace(1) @.str.5, i32 29, ptr addrspace(1) null }, { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE0_EEvNS0_5rangeILi1EEERKT_ to ptr addrspace(1)), ptr addrspace(1) @.str.4, ptr addrspace(1) @.str.5, i32 29, ptr addrspace(1) null }, { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_ZN4sycl3_V16detail13special_class8describeINS0_7samplerEEEPT_S6_ to ptr addrspace(1)), ptr addrspace(1) @.str.6, ptr addrspace(1) @.str.7, i32 38, ptr addrspace(1) null }, { ptr addrspace(1), ptr addrspace(1), ptr addrspace(1), i32, ptr addrspace(1) } { ptr addrspace(1) addrspacecast (ptr @_ZN4sycl3_V16detail13special_class8describeINS0_6streamEEEPT_S6_ to ptr addrspace(1)), ptr addrspace(1) @.str.6, ptr addrspace(1) @.str.7, i32 38, ptr addrspace(1) null }], section "llvm.metadata"

; Function Attrs: convergent inlinehint mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V16detail15optimiser_probeEv() #0 comdat {
entry:
  %variable = alloca i32, align 4
  %variable.ascast = addrspacecast ptr %variable to ptr addrspace(4)
  call void @llvm.lifetime.start.p0(ptr %variable) #6
  store i32 0, ptr addrspace(4) %variable.ascast, align 4, !tbaa !2
  call void @llvm.lifetime.end.p0(ptr %variable) #6
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(ptr captures(none)) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(ptr captures(none)) #1

; Function Attrs: convergent mustprogress norecurse nounwind
define spir_func void @_Z6reduceN4sycl3_V15groupILi1EEEPKfPfm(ptr noundef byval(%"class.sycl::_V1::group") align 1 %g, ptr addrspace(4) noundef %in, ptr addrspace(4) noundef %out, i64 noundef %count) #2 {
entry:
  %in.addr = alloca ptr addrspace(4), align 8
  %out.addr = alloca ptr addrspace(4), align 8
  %count.addr = alloca i64, align 8
  %sums = alloca [256 x float], align 4
  %agg.tmp = alloca %"class.sycl::_V1::range", align 8
  %ref.tmp = alloca %class.anon, align 8
  %half = alloca i64, align 8
  %cleanup.dest.slot = alloca i32, align 4
  %agg.tmp1 = alloca %"class.sycl::_V1::range", align 8
  %ref.tmp2 = alloca %class.anon.0, align 8
  %in.addr.ascast = addrspacecast ptr %in.addr to ptr addrspace(4)
  %out.addr.ascast = addrspacecast ptr %out.addr to ptr addrspace(4)
  %count.addr.ascast = addrspacecast ptr %count.addr to ptr addrspace(4)
  %sums.ascast = addrspacecast ptr %sums to ptr addrspace(4)
  %agg.tmp.ascast = addrspacecast ptr %agg.tmp to ptr addrspace(4)
  %ref.tmp.ascast = addrspacecast ptr %ref.tmp to ptr addrspace(4)
  %half.ascast = addrspacecast ptr %half to ptr addrspace(4)
  %agg.tmp1.ascast = addrspacecast ptr %agg.tmp1 to ptr addrspace(4)
  %ref.tmp2.ascast = addrspacecast ptr %ref.tmp2 to ptr addrspace(4)
  %g.ascast = addrspacecast ptr %g to ptr addrspace(4)
  store ptr addrspace(4) %in, ptr addrspace(4) %in.addr.ascast, align 8, !tbaa !6
  store ptr addrspace(4) %out, ptr addrspace(4) %out.addr.ascast, align 8, !tbaa !6
  store i64 %count, ptr addrspace(4) %count.addr.ascast, align 8, !tbaa !9
  call void @llvm.lifetime.start.p0(ptr %sums) #6
  call spir_func void @_ZN4sycl3_V15rangeILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %agg.tmp.ascast, i64 noundef 256) #7
  call void @llvm.lifetime.start.p0(ptr %ref.tmp) #6
  %0 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %ref.tmp.ascast, i32 0, i32 0
  store ptr addrspace(4) %g.ascast, ptr addrspace(4) %0, align 8, !tbaa !11
  %1 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %ref.tmp.ascast, i32 0, i32 1
  store ptr addrspace(4) %sums.ascast, ptr addrspace(4) %1, align 8, !tbaa !6
  %2 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %ref.tmp.ascast, i32 0, i32 2
  store ptr addrspace(4) %count.addr.ascast, ptr addrspace(4) %2, align 8, !tbaa !13
  %3 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %ref.tmp.ascast, i32 0, i32 3
  store ptr addrspace(4) %in.addr.ascast, ptr addrspace(4) %3, align 8, !tbaa !15
  %agg.tmp.ascast.ascast = addrspacecast ptr addrspace(4) %agg.tmp.ascast to ptr
  call spir_func void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE_EEvNS0_5rangeILi1EEERKT_(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %g.ascast, ptr noundef byval(%"class.sycl::_V1::range") align 8 %agg.tmp.ascast.ascast, ptr addrspace(4) noundef align 8 dereferenceable(32) %ref.tmp.ascast) #7
  call void @llvm.lifetime.end.p0(ptr %ref.tmp) #6
  call void @llvm.lifetime.start.p0(ptr %half) #6
  store i64 128, ptr addrspace(4) %half.ascast, align 8, !tbaa !9
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %4 = load i64, ptr addrspace(4) %half.ascast, align 8, !tbaa !9
  %cmp = icmp ugt i64 %4, 0
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %half) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %5 = load i64, ptr addrspace(4) %half.ascast, align 8, !tbaa !9
  call spir_func void @_ZN4sycl3_V15rangeILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %agg.tmp1.ascast, i64 noundef %5) #7
  call void @llvm.lifetime.start.p0(ptr %ref.tmp2) #6
  %6 = getelementptr inbounds nuw %class.anon.0, ptr addrspace(4) %ref.tmp2.ascast, i32 0, i32 0
  store ptr addrspace(4) %sums.ascast, ptr addrspace(4) %6, align 8, !tbaa !6
  %7 = getelementptr inbounds nuw %class.anon.0, ptr addrspace(4) %ref.tmp2.ascast, i32 0, i32 1
  store ptr addrspace(4) %half.ascast, ptr addrspace(4) %7, align 8, !tbaa !13
  %agg.tmp1.ascast.ascast = addrspacecast ptr addrspace(4) %agg.tmp1.ascast to ptr
  call spir_func void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE0_EEvNS0_5rangeILi1EEERKT_(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %g.ascast, ptr noundef byval(%"class.sycl::_V1::range") align 8 %agg.tmp1.ascast.ascast, ptr addrspace(4) noundef align 8 dereferenceable(16) %ref.tmp2.ascast) #7
  call void @llvm.lifetime.end.p0(ptr %ref.tmp2) #6
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %8 = load i64, ptr addrspace(4) %half.ascast, align 8, !tbaa !9
  %div = udiv i64 %8, 2
  store i64 %div, ptr addrspace(4) %half.ascast, align 8, !tbaa !9
  br label %for.cond, !llvm.loop !18

for.end:                                          ; preds = %for.cond.cleanup
  %arrayidx = getelementptr inbounds [256 x float], ptr addrspace(4) %sums.ascast, i64 0, i64 0
  %9 = load float, ptr addrspace(4) %arrayidx, align 4, !tbaa !20
  %10 = load ptr addrspace(4), ptr addrspace(4) %out.addr.ascast, align 8, !tbaa !6
  %call = call spir_func noundef i64 @_ZNK4sycl3_V16detail13group_queriesILi1EE12get_group_idEi(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %g.ascast, i32 noundef 0) #7
  %arrayidx3 = getelementptr inbounds nuw float, ptr addrspace(4) %10, i64 %call
  store float %9, ptr addrspace(4) %arrayidx3, align 4, !tbaa !20
  call void @llvm.lifetime.end.p0(ptr %sums) #6
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define internal spir_func void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE_EEvNS0_5rangeILi1EEERKT_(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %this, ptr noundef byval(%"class.sycl::_V1::range") align 8 %logical, ptr addrspace(4) noundef align 8 dereferenceable(32) %body) #2 align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %body.addr = alloca ptr addrspace(4), align 8
  %x = alloca i64, align 8
  %cleanup.dest.slot = alloca i32, align 4
  %agg.tmp = alloca %"class.sycl::_V1::h_item", align 8
  %ref.tmp = alloca %"class.sycl::_V1::id", align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %body.addr.ascast = addrspacecast ptr %body.addr to ptr addrspace(4)
  %x.ascast = addrspacecast ptr %x to ptr addrspace(4)
  %agg.tmp.ascast = addrspacecast ptr %agg.tmp to ptr addrspace(4)
  %ref.tmp.ascast = addrspacecast ptr %ref.tmp to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !11
  %logical.ascast = addrspacecast ptr %logical to ptr addrspace(4)
  store ptr addrspace(4) %body, ptr addrspace(4) %body.addr.ascast, align 8, !tbaa !22
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  call void @llvm.lifetime.start.p0(ptr %x) #6
  %call = call spir_func noundef i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 noundef 0) #8
  store i64 %call, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  %values = getelementptr inbounds nuw %"struct.sycl::_V1::detail::coordinates", ptr addrspace(4) %logical.ascast, i32 0, i32 0
  %arrayidx = getelementptr inbounds [1 x i64], ptr addrspace(4) %values, i64 0, i64 0
  %1 = load i64, ptr addrspace(4) %arrayidx, align 8, !tbaa !9
  %cmp = icmp ult i64 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %x) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr addrspace(4), ptr addrspace(4) %body.addr.ascast, align 8, !tbaa !22, !align !23
  call void @llvm.lifetime.start.p0(ptr %ref.tmp) #6
  %3 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  call spir_func void @_ZN4sycl3_V12idILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %ref.tmp.ascast, i64 noundef %3) #7
  call spir_func void @_ZN4sycl3_V16h_itemILi1EEC2ERKNS0_2idILi1EEERKNS0_5rangeILi1EEE(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %agg.tmp.ascast, ptr addrspace(4) noundef align 8 dereferenceable(8) %ref.tmp.ascast, ptr addrspace(4) noundef align 8 dereferenceable(8) %logical.ascast) #7
  %agg.tmp.ascast.ascast = addrspacecast ptr addrspace(4) %agg.tmp.ascast to ptr
  call spir_func void @_ZZ6reduceN4sycl3_V15groupILi1EEEPKfPfmENKUlNS0_6h_itemILi1EEEE_clES7_(ptr addrspace(4) noundef align 8 dereferenceable_or_null(32) %2, ptr noundef byval(%"class.sycl::_V1::h_item") align 8 %agg.tmp.ascast.ascast) #7
  call void @llvm.lifetime.end.p0(ptr %ref.tmp) #6
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %call2 = call spir_func noundef i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 noundef 0) #8
  %4 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  %add = add i64 %4, %call2
  store i64 %add, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  br label %for.cond, !llvm.loop !24

for.end:                                          ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V15rangeILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %this, i64 noundef %a) unnamed_addr #2 comdat align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %a.addr = alloca i64, align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %a.addr.ascast = addrspacecast ptr %a.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !25
  store i64 %a, ptr addrspace(4) %a.addr.ascast, align 8, !tbaa !9
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %values = getelementptr inbounds nuw %"struct.sycl::_V1::detail::coordinates", ptr addrspace(4) %this1, i32 0, i32 0
  %0 = load i64, ptr addrspace(4) %a.addr.ascast, align 8, !tbaa !9
  store i64 %0, ptr addrspace(4) %values, align 8, !tbaa !9
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define internal spir_func void @_ZNK4sycl3_V15groupILi1EE22parallel_for_work_itemIZ6reduceS2_PKfPfmEUlNS0_6h_itemILi1EEEE0_EEvNS0_5rangeILi1EEERKT_(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %this, ptr noundef byval(%"class.sycl::_V1::range") align 8 %logical, ptr addrspace(4) noundef align 8 dereferenceable(16) %body) #2 align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %body.addr = alloca ptr addrspace(4), align 8
  %x = alloca i64, align 8
  %cleanup.dest.slot = alloca i32, align 4
  %agg.tmp = alloca %"class.sycl::_V1::h_item", align 8
  %ref.tmp = alloca %"class.sycl::_V1::id", align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %body.addr.ascast = addrspacecast ptr %body.addr to ptr addrspace(4)
  %x.ascast = addrspacecast ptr %x to ptr addrspace(4)
  %agg.tmp.ascast = addrspacecast ptr %agg.tmp to ptr addrspace(4)
  %ref.tmp.ascast = addrspacecast ptr %ref.tmp to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !11
  %logical.ascast = addrspacecast ptr %logical to ptr addrspace(4)
  store ptr addrspace(4) %body, ptr addrspace(4) %body.addr.ascast, align 8, !tbaa !22
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  call void @llvm.lifetime.start.p0(ptr %x) #6
  %call = call spir_func noundef i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 noundef 0) #8
  store i64 %call, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  br label %for.cond

for.cond:                                         ; preds = %for.inc, %entry
  %0 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  %values = getelementptr inbounds nuw %"struct.sycl::_V1::detail::coordinates", ptr addrspace(4) %logical.ascast, i32 0, i32 0
  %arrayidx = getelementptr inbounds [1 x i64], ptr addrspace(4) %values, i64 0, i64 0
  %1 = load i64, ptr addrspace(4) %arrayidx, align 8, !tbaa !9
  %cmp = icmp ult i64 %0, %1
  br i1 %cmp, label %for.body, label %for.cond.cleanup

for.cond.cleanup:                                 ; preds = %for.cond
  call void @llvm.lifetime.end.p0(ptr %x) #6
  br label %for.end

for.body:                                         ; preds = %for.cond
  %2 = load ptr addrspace(4), ptr addrspace(4) %body.addr.ascast, align 8, !tbaa !22, !align !23
  call void @llvm.lifetime.start.p0(ptr %ref.tmp) #6
  %3 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  call spir_func void @_ZN4sycl3_V12idILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %ref.tmp.ascast, i64 noundef %3) #7
  call spir_func void @_ZN4sycl3_V16h_itemILi1EEC2ERKNS0_2idILi1EEERKNS0_5rangeILi1EEE(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %agg.tmp.ascast, ptr addrspace(4) noundef align 8 dereferenceable(8) %ref.tmp.ascast, ptr addrspace(4) noundef align 8 dereferenceable(8) %logical.ascast) #7
  %agg.tmp.ascast.ascast = addrspacecast ptr addrspace(4) %agg.tmp.ascast to ptr
  call spir_func void @_ZZ6reduceN4sycl3_V15groupILi1EEEPKfPfmENKUlNS0_6h_itemILi1EEEE0_clES7_(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %2, ptr noundef byval(%"class.sycl::_V1::h_item") align 8 %agg.tmp.ascast.ascast) #7
  call void @llvm.lifetime.end.p0(ptr %ref.tmp) #6
  br label %for.inc

for.inc:                                          ; preds = %for.body
  %call2 = call spir_func noundef i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 noundef 0) #8
  %4 = load i64, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  %add = add i64 %4, %call2
  store i64 %add, ptr addrspace(4) %x.ascast, align 8, !tbaa !9
  br label %for.cond, !llvm.loop !27

for.end:                                          ; preds = %for.cond.cleanup
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef i64 @_ZNK4sycl3_V16detail13group_queriesILi1EE12get_group_idEi(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %this, i32 noundef %dimension) #2 comdat align 2 {
entry:
  %retval = alloca i64, align 8
  %this.addr = alloca ptr addrspace(4), align 8
  %dimension.addr = alloca i32, align 4
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %dimension.addr.ascast = addrspacecast ptr %dimension.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !28
  store i32 %dimension, ptr addrspace(4) %dimension.addr.ascast, align 4, !tbaa !2
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %call = call spir_func noundef i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 noundef 0) #8
  ret i64 %call
}

; Function Attrs: convergent mustprogress norecurse nounwind
define spir_kernel void @_ZTSN4sycl3_V16detail20special_class_kernelINS0_7samplerEEE(ptr addrspace(1) noundef %object.coerce) #2 {
entry:
  %object = alloca ptr addrspace(4), align 8
  %object.addr = alloca ptr addrspace(4), align 8
  %object.ascast = addrspacecast ptr %object to ptr addrspace(4)
  %object.addr.ascast = addrspacecast ptr %object.addr to ptr addrspace(4)
  store ptr addrspace(1) %object.coerce, ptr addrspace(4) %object.ascast, align 8
  %object1 = load ptr addrspace(4), ptr addrspace(4) %object.ascast, align 8, !tbaa !30
  store ptr addrspace(4) %object1, ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !30
  %0 = load ptr addrspace(4), ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !30
  %call = call spir_func noundef ptr addrspace(4) @_ZN4sycl3_V16detail13special_class8describeINS0_7samplerEEEPT_S6_(ptr addrspace(4) noundef %0) #7
  ret void
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define linkonce_odr spir_func noundef ptr addrspace(4) @_ZN4sycl3_V16detail13special_class8describeINS0_7samplerEEEPT_S6_(ptr addrspace(4) noundef %object) #3 comdat align 2 {
entry:
  %retval = alloca ptr addrspace(4), align 8
  %object.addr = alloca ptr addrspace(4), align 8
  %tmp = alloca { i64, i64 }, align 8
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  %object.addr.ascast = addrspacecast ptr %object.addr to ptr addrspace(4)
  store ptr addrspace(4) %object, ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !30
  call spir_func void @_ZN4sycl3_V16detail13special_class4initINS0_7samplerEEEDTadsrT_6__initEi(ptr dead_on_unwind writable sret({ i64, i64 }) align 8 %tmp, i32 noundef 0) #7
  %0 = load { i64, i64 }, ptr %tmp, align 8, !tbaa !32
  %call = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class10init_esimdINS0_7samplerEEEbz(i32 noundef 0) #7
  %call1 = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class12init_stridedINS0_7samplerEEEbz(i32 noundef 0) #7
  %call2 = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class8finalizeINS0_7samplerEEEbz(i32 noundef 0) #7
  %1 = load ptr addrspace(4), ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !30
  %add.ptr = getelementptr inbounds %"class.sycl::_V1::sampler", ptr addrspace(4) %1, i64 1
  ret ptr addrspace(4) %add.ptr
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V16detail13special_class4initINS0_7samplerEEEDTadsrT_6__initEi(ptr dead_on_unwind noalias writable sret({ i64, i64 }) align 8 %agg.result, i32 noundef %0) #2 comdat align 2 {
entry:
  %.addr = alloca i32, align 4
  %.addr.ascast = addrspacecast ptr %.addr to ptr addrspace(4)
  store i32 %0, ptr addrspace(4) %.addr.ascast, align 4, !tbaa !2
  store { i64, i64 } { i64 ptrtoint (ptr @_ZN4sycl3_V17sampler6__initENS0_6detail14sampler_handleE to i64), i64 0 }, ptr %agg.result, align 8, !tbaa !32
  %1 = load { i64, i64 }, ptr %agg.result, align 8, !tbaa !32
  store { i64, i64 } %1, ptr %agg.result, align 8, !tbaa !32
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class10init_esimdINS0_7samplerEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class12init_stridedINS0_7samplerEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class8finalizeINS0_7samplerEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V17sampler6__initENS0_6detail14sampler_handleE(ptr addrspace(4) noundef align 4 dereferenceable_or_null(4) %this, ptr noundef byval(%"struct.sycl::_V1::detail::sampler_handle") align 4 %sampler) #2 comdat align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !30
  %sampler.ascast = addrspacecast ptr %sampler to ptr addrspace(4)
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %argument = getelementptr inbounds nuw %"struct.sycl::_V1::detail::sampler_handle", ptr addrspace(4) %sampler.ascast, i32 0, i32 0
  %0 = load i32, ptr addrspace(4) %argument, align 4, !tbaa !33
  %argument2 = getelementptr inbounds nuw %"class.sycl::_V1::sampler", ptr addrspace(4) %this1, i32 0, i32 0
  store i32 %0, ptr addrspace(4) %argument2, align 4, !tbaa !35
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define spir_kernel void @_ZTSN4sycl3_V16detail20special_class_kernelINS0_6streamEEE(ptr addrspace(1) noundef %object.coerce) #2 {
entry:
  %object = alloca ptr addrspace(4), align 8
  %object.addr = alloca ptr addrspace(4), align 8
  %object.ascast = addrspacecast ptr %object to ptr addrspace(4)
  %object.addr.ascast = addrspacecast ptr %object.addr to ptr addrspace(4)
  store ptr addrspace(1) %object.coerce, ptr addrspace(4) %object.ascast, align 8
  %object1 = load ptr addrspace(4), ptr addrspace(4) %object.ascast, align 8, !tbaa !37
  store ptr addrspace(4) %object1, ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !37
  %0 = load ptr addrspace(4), ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !37
  %call = call spir_func noundef ptr addrspace(4) @_ZN4sycl3_V16detail13special_class8describeINS0_6streamEEEPT_S6_(ptr addrspace(4) noundef %0) #7
  ret void
}

; Function Attrs: convergent mustprogress noinline norecurse nounwind optnone
define linkonce_odr spir_func noundef ptr addrspace(4) @_ZN4sycl3_V16detail13special_class8describeINS0_6streamEEEPT_S6_(ptr addrspace(4) noundef %object) #3 comdat align 2 {
entry:
  %retval = alloca ptr addrspace(4), align 8
  %object.addr = alloca ptr addrspace(4), align 8
  %tmp = alloca { i64, i64 }, align 8
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  %object.addr.ascast = addrspacecast ptr %object.addr to ptr addrspace(4)
  store ptr addrspace(4) %object, ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !37
  call spir_func void @_ZN4sycl3_V16detail13special_class4initINS0_6streamEEEDTadsrT_6__initEi(ptr dead_on_unwind writable sret({ i64, i64 }) align 8 %tmp, i32 noundef 0) #7
  %0 = load { i64, i64 }, ptr %tmp, align 8, !tbaa !32
  %call = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class10init_esimdINS0_6streamEEEbz(i32 noundef 0) #7
  %call1 = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class12init_stridedINS0_6streamEEEbz(i32 noundef 0) #7
  %call2 = call spir_func noundef zeroext i1 (...) @_ZN4sycl3_V16detail13special_class8finalizeINS0_6streamEEEbz(i32 noundef 0) #7
  %1 = load ptr addrspace(4), ptr addrspace(4) %object.addr.ascast, align 8, !tbaa !37
  %add.ptr = getelementptr inbounds %"class.sycl::_V1::stream", ptr addrspace(4) %1, i64 1
  ret ptr addrspace(4) %add.ptr
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V16detail13special_class4initINS0_6streamEEEDTadsrT_6__initEi(ptr dead_on_unwind noalias writable sret({ i64, i64 }) align 8 %agg.result, i32 noundef %0) #2 comdat align 2 {
entry:
  %.addr = alloca i32, align 4
  %.addr.ascast = addrspacecast ptr %.addr to ptr addrspace(4)
  store i32 %0, ptr addrspace(4) %.addr.ascast, align 4, !tbaa !2
  store { i64, i64 } { i64 ptrtoint (ptr @_ZN4sycl3_V16stream6__initEPjj to i64), i64 0 }, ptr %agg.result, align 8, !tbaa !32
  %1 = load { i64, i64 }, ptr %agg.result, align 8, !tbaa !32
  store { i64, i64 } %1, ptr %agg.result, align 8, !tbaa !32
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class10init_esimdINS0_6streamEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class12init_stridedINS0_6streamEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef zeroext i1 @_ZN4sycl3_V16detail13special_class8finalizeINS0_6streamEEEbz(...) #2 comdat align 2 {
entry:
  %retval = alloca i1, align 1
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  ret i1 false
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V16stream6__initEPjj(ptr addrspace(4) noundef align 8 dereferenceable_or_null(12) %this, ptr addrspace(4) noundef %log, i32 noundef %records) #2 comdat align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %log.addr = alloca ptr addrspace(4), align 8
  %records.addr = alloca i32, align 4
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %log.addr.ascast = addrspacecast ptr %log.addr to ptr addrspace(4)
  %records.addr.ascast = addrspacecast ptr %records.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !37
  store ptr addrspace(4) %log, ptr addrspace(4) %log.addr.ascast, align 8, !tbaa !39
  store i32 %records, ptr addrspace(4) %records.addr.ascast, align 4, !tbaa !2
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %0 = load ptr addrspace(4), ptr addrspace(4) %log.addr.ascast, align 8, !tbaa !39
  %words = getelementptr inbounds nuw %"class.sycl::_V1::stream", ptr addrspace(4) %this1, i32 0, i32 0
  store ptr addrspace(4) %0, ptr addrspace(4) %words, align 8, !tbaa !41
  %1 = load i32, ptr addrspace(4) %records.addr.ascast, align 4, !tbaa !2
  %capacity = getelementptr inbounds nuw %"class.sycl::_V1::stream", ptr addrspace(4) %this1, i32 0, i32 1
  store i32 %1, ptr addrspace(4) %capacity, align 8, !tbaa !43
  ret void
}

; Function Attrs: convergent nounwind willreturn memory(none)
declare spir_func noundef i64 @_Z26__spirv_BuiltInWorkgroupIdi(i32 noundef) #4

; Function Attrs: convergent nounwind willreturn memory(none)
declare spir_func noundef i64 @_Z32__spirv_BuiltInLocalInvocationIdi(i32 noundef) #4

; Function Attrs: convergent inlinehint mustprogress norecurse nounwind
define internal spir_func void @_ZZ6reduceN4sycl3_V15groupILi1EEEPKfPfmENKUlNS0_6h_itemILi1EEEE_clES7_(ptr addrspace(4) noundef align 8 dereferenceable_or_null(32) %this, ptr noundef byval(%"class.sycl::_V1::h_item") align 8 %it) #0 align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %i = alloca i64, align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %i.ascast = addrspacecast ptr %i to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !22
  %it.ascast = addrspacecast ptr %it to ptr addrspace(4)
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  call void @llvm.lifetime.start.p0(ptr %i) #6
  %0 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %this1, i32 0, i32 0
  %1 = load ptr addrspace(4), ptr addrspace(4) %0, align 8, !tbaa !44
  %call = call spir_func noundef i64 @_ZNK4sycl3_V16detail13group_queriesILi1EE12get_group_idEi(ptr addrspace(4) noundef align 1 dereferenceable_or_null(1) %1, i32 noundef 0) #7
  %mul = mul i64 %call, 256
  %call2 = call spir_func noundef i64 @_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %it.ascast, i32 noundef 0) #7
  %add = add i64 %mul, %call2
  store i64 %add, ptr addrspace(4) %i.ascast, align 8, !tbaa !9
  %2 = load i64, ptr addrspace(4) %i.ascast, align 8, !tbaa !9
  %3 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %this1, i32 0, i32 2
  %4 = load ptr addrspace(4), ptr addrspace(4) %3, align 8, !tbaa !46, !align !23
  %5 = load i64, ptr addrspace(4) %4, align 8, !tbaa !9
  %cmp = icmp ult i64 %2, %5
  br i1 %cmp, label %cond.true, label %cond.false

cond.true:                                        ; preds = %entry
  %6 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %this1, i32 0, i32 3
  %7 = load ptr addrspace(4), ptr addrspace(4) %6, align 8, !tbaa !47, !align !23
  %8 = load ptr addrspace(4), ptr addrspace(4) %7, align 8, !tbaa !6
  %9 = load i64, ptr addrspace(4) %i.ascast, align 8, !tbaa !9
  %arrayidx = getelementptr inbounds nuw float, ptr addrspace(4) %8, i64 %9
  %10 = load float, ptr addrspace(4) %arrayidx, align 4, !tbaa !20
  br label %cond.end

cond.false:                                       ; preds = %entry
  br label %cond.end

cond.end:                                         ; preds = %cond.false, %cond.true
  %cond = phi float [ %10, %cond.true ], [ 0.000000e+00, %cond.false ]
  %11 = getelementptr inbounds nuw %class.anon, ptr addrspace(4) %this1, i32 0, i32 1
  %12 = load ptr addrspace(4), ptr addrspace(4) %11, align 8, !tbaa !48, !align !49
  %call3 = call spir_func noundef i64 @_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %it.ascast, i32 noundef 0) #7
  %arrayidx4 = getelementptr inbounds nuw [256 x float], ptr addrspace(4) %12, i64 0, i64 %call3
  store float %cond, ptr addrspace(4) %arrayidx4, align 4, !tbaa !20
  call void @llvm.lifetime.end.p0(ptr %i) #6
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V12idILi1EEC2ILi1ETnNS0_6detail6enableIXeqT_Li1EEiE4typeELi0EEEm(ptr addrspace(4) noundef align 8 dereferenceable_or_null(8) %this, i64 noundef %a) unnamed_addr #2 comdat align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %a.addr = alloca i64, align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %a.addr.ascast = addrspacecast ptr %a.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !50
  store i64 %a, ptr addrspace(4) %a.addr.ascast, align 8, !tbaa !9
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %values = getelementptr inbounds nuw %"struct.sycl::_V1::detail::coordinates.1", ptr addrspace(4) %this1, i32 0, i32 0
  %0 = load i64, ptr addrspace(4) %a.addr.ascast, align 8, !tbaa !9
  store i64 %0, ptr addrspace(4) %values, align 8, !tbaa !9
  ret void
}

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func void @_ZN4sycl3_V16h_itemILi1EEC2ERKNS0_2idILi1EEERKNS0_5rangeILi1EEE(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %this, ptr addrspace(4) noundef align 8 dereferenceable(8) %logical_id, ptr addrspace(4) noundef align 8 dereferenceable(8) %logical_range) unnamed_addr #2 comdat align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %logical_id.addr = alloca ptr addrspace(4), align 8
  %logical_range.addr = alloca ptr addrspace(4), align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %logical_id.addr.ascast = addrspacecast ptr %logical_id.addr to ptr addrspace(4)
  %logical_range.addr.ascast = addrspacecast ptr %logical_range.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !52
  store ptr addrspace(4) %logical_id, ptr addrspace(4) %logical_id.addr.ascast, align 8, !tbaa !50
  store ptr addrspace(4) %logical_range, ptr addrspace(4) %logical_range.addr.ascast, align 8, !tbaa !25
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %logical_id2 = getelementptr inbounds nuw %"class.sycl::_V1::h_item", ptr addrspace(4) %this1, i32 0, i32 0
  %0 = load ptr addrspace(4), ptr addrspace(4) %logical_id.addr.ascast, align 8, !tbaa !50, !align !23
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 8 %logical_id2, ptr addrspace(4) align 8 %0, i64 8, i1 false)
  %logical_range3 = getelementptr inbounds nuw %"class.sycl::_V1::h_item", ptr addrspace(4) %this1, i32 0, i32 1
  %1 = load ptr addrspace(4), ptr addrspace(4) %logical_range.addr.ascast, align 8, !tbaa !25, !align !23
  call void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) align 8 %logical_range3, ptr addrspace(4) align 8 %1, i64 8, i1 false)
  ret void
}

; Function Attrs: convergent nounwind willreturn memory(none)
declare spir_func noundef i64 @_Z28__spirv_BuiltInWorkgroupSizei(i32 noundef) #4

; Function Attrs: convergent mustprogress norecurse nounwind
define linkonce_odr spir_func noundef i64 @_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %this, i32 noundef %dimension) #2 comdat align 2 {
entry:
  %retval = alloca i64, align 8
  %this.addr = alloca ptr addrspace(4), align 8
  %dimension.addr = alloca i32, align 4
  %retval.ascast = addrspacecast ptr %retval to ptr addrspace(4)
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  %dimension.addr.ascast = addrspacecast ptr %dimension.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !52
  store i32 %dimension, ptr addrspace(4) %dimension.addr.ascast, align 4, !tbaa !2
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %logical_id = getelementptr inbounds nuw %"class.sycl::_V1::h_item", ptr addrspace(4) %this1, i32 0, i32 0
  %values = getelementptr inbounds nuw %"struct.sycl::_V1::detail::coordinates.1", ptr addrspace(4) %logical_id, i32 0, i32 0
  %0 = load i32, ptr addrspace(4) %dimension.addr.ascast, align 4, !tbaa !2
  %idxprom = sext i32 %0 to i64
  %arrayidx = getelementptr inbounds [1 x i64], ptr addrspace(4) %values, i64 0, i64 %idxprom
  %1 = load i64, ptr addrspace(4) %arrayidx, align 8, !tbaa !9
  ret i64 %1
}

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p4.p4.i64(ptr addrspace(4) noalias writeonly captures(none), ptr addrspace(4) noalias readonly captures(none), i64, i1 immarg) #5

; Function Attrs: convergent inlinehint mustprogress norecurse nounwind
define internal spir_func void @_ZZ6reduceN4sycl3_V15groupILi1EEEPKfPfmENKUlNS0_6h_itemILi1EEEE0_clES7_(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %this, ptr noundef byval(%"class.sycl::_V1::h_item") align 8 %it) #0 align 2 {
entry:
  %this.addr = alloca ptr addrspace(4), align 8
  %this.addr.ascast = addrspacecast ptr %this.addr to ptr addrspace(4)
  store ptr addrspace(4) %this, ptr addrspace(4) %this.addr.ascast, align 8, !tbaa !22
  %it.ascast = addrspacecast ptr %it to ptr addrspace(4)
  %this1 = load ptr addrspace(4), ptr addrspace(4) %this.addr.ascast, align 8
  %0 = getelementptr inbounds nuw %class.anon.0, ptr addrspace(4) %this1, i32 0, i32 0
  %1 = load ptr addrspace(4), ptr addrspace(4) %0, align 8, !tbaa !54, !align !49
  %call = call spir_func noundef i64 @_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %it.ascast, i32 noundef 0) #7
  %2 = getelementptr inbounds nuw %class.anon.0, ptr addrspace(4) %this1, i32 0, i32 1
  %3 = load ptr addrspace(4), ptr addrspace(4) %2, align 8, !tbaa !56, !align !23
  %4 = load i64, ptr addrspace(4) %3, align 8, !tbaa !9
  %add = add i64 %call, %4
  %arrayidx = getelementptr inbounds nuw [256 x float], ptr addrspace(4) %1, i64 0, i64 %add
  %5 = load float, ptr addrspace(4) %arrayidx, align 4, !tbaa !20
  %6 = getelementptr inbounds nuw %class.anon.0, ptr addrspace(4) %this1, i32 0, i32 0
  %7 = load ptr addrspace(4), ptr addrspace(4) %6, align 8, !tbaa !54, !align !49
  %call2 = call spir_func noundef i64 @_ZNK4sycl3_V16h_itemILi1EE12get_local_idEi(ptr addrspace(4) noundef align 8 dereferenceable_or_null(16) %it.ascast, i32 noundef 0) #7
  %arrayidx3 = getelementptr inbounds nuw [256 x float], ptr addrspace(4) %7, i64 0, i64 %call2
  %8 = load float, ptr addrspace(4) %arrayidx3, align 4, !tbaa !20
  %add4 = fadd float %8, %5
  store float %add4, ptr addrspace(4) %arrayidx3, align 4, !tbaa !20
  ret void
}

attributes #0 = { convergent inlinehint mustprogress norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { convergent mustprogress norecurse nounwind "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #3 = { convergent mustprogress noinline norecurse nounwind optnone "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #4 = { convergent nounwind willreturn memory(none) "frame-pointer"="all" "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #5 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }
attributes #6 = { nounwind }
attributes #7 = { convergent nounwind }
attributes #8 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0, !1}
!llvm.errno.tbaa = !{!2}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 7, !"frame-pointer", i32 2}
!2 = !{!3, !3, i64 0}
!3 = !{!"int", !4, i64 0}
!4 = !{!"omnipotent char", !5, i64 0}
!5 = !{!"Simple C++ TBAA"}
!6 = !{!7, !7, i64 0}
!7 = !{!"p1 float", !8, i64 0}
!8 = !{!"any pointer", !4, i64 0}
!9 = !{!10, !10, i64 0}
!10 = !{!"long", !4, i64 0}
!11 = !{!12, !12, i64 0}
!12 = !{!"p1 _ZTSN4sycl3_V15groupILi1EEE", !8, i64 0}
!13 = !{!14, !14, i64 0}
!14 = !{!"p1 long", !8, i64 0}
!15 = !{!16, !16, i64 0}
!16 = !{!"p2 float", !17, i64 0}
!17 = !{!"any p2 pointer", !8, i64 0}
!18 = distinct !{!18, !19}
!19 = !{!"llvm.loop.mustprogress"}
!20 = !{!21, !21, i64 0}
!21 = !{!"float", !4, i64 0}
!22 = !{!8, !8, i64 0}
!23 = !{i64 8}
!24 = distinct !{!24, !19}
!25 = !{!26, !26, i64 0}
!26 = !{!"p1 _ZTSN4sycl3_V15rangeILi1EEE", !8, i64 0}
!27 = distinct !{!27, !19}
!28 = !{!29, !29, i64 0}
!29 = !{!"p1 _ZTSN4sycl3_V16detail13group_queriesILi1EEE", !8, i64 0}
!30 = !{!31, !31, i64 0}
!31 = !{!"p1 _ZTSN4sycl3_V17samplerE", !8, i64 0}
!32 = !{!4, !4, i64 0}
!33 = !{!34, !3, i64 0}
!34 = !{!"_ZTSN4sycl3_V16detail14sampler_handleE", !3, i64 0}
!35 = !{!36, !3, i64 0}
!36 = !{!"_ZTSN4sycl3_V17samplerE", !3, i64 0}
!37 = !{!38, !38, i64 0}
!38 = !{!"p1 _ZTSN4sycl3_V16streamE", !8, i64 0}
!39 = !{!40, !40, i64 0}
!40 = !{!"p1 int", !8, i64 0}
!41 = !{!42, !40, i64 0}
!42 = !{!"_ZTSN4sycl3_V16streamE", !40, i64 0, !3, i64 8}
!43 = !{!42, !3, i64 8}
!44 = !{!45, !12, i64 0}
!45 = !{!"_ZTSZ6reduceN4sycl3_V15groupILi1EEEPKfPfmEUlNS0_6h_itemILi1EEEE_", !12, i64 0, !7, i64 8, !14, i64 16, !16, i64 24}
!46 = !{!45, !14, i64 16}
!47 = !{!45, !16, i64 24}
!48 = !{!45, !7, i64 8}
!49 = !{i64 4}
!50 = !{!51, !51, i64 0}
!51 = !{!"p1 _ZTSN4sycl3_V12idILi1EEE", !8, i64 0}
!52 = !{!53, !53, i64 0}
!53 = !{!"p1 _ZTSN4sycl3_V16h_itemILi1EEE", !8, i64 0}
!54 = !{!55, !7, i64 0}
!55 = !{!"_ZTSZ6reduceN4sycl3_V15groupILi1EEEPKfPfmEUlNS0_6h_itemILi1EEEE0_", !7, i64 0, !14, i64 8}
!56 = !{!55, !14, i64 8}
