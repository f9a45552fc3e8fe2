; The driver's calls for one grid. Made one by one from Python, they would add a sixth to the cost of a launch.
; enqueue.py packs a %Frame, and the kernel's parameters after it.

%Frame = type {
  ptr, ptr, ptr, ptr,        ; cuCtxGetCurrent, cuCtxSetCurrent, cuEventRecord, cuLaunchKernel
  ptr, ptr,                  ; the context, the function
  i64, ptr,                  ; the number of parameters, and their offsets in the frame
  [6 x i32], i32, i32,       ; groups and threads; whether it is the launch's first grid, and its last
  ptr, ptr, ptr, i32         ; the events before and after the launch, the stream, the bytes of shared memory
}

define internal void @list_parameters(ptr %frame, ptr %offsets, i64 %count, ptr %addresses) nounwind {
entry:
  br label %next
next:
  %index = phi i64 [ 0, %entry ], [ %following, %next ]
  %offset.at = getelementptr i64, ptr %offsets, i64 %index
  %offset = load i64, ptr %offset.at
  %address = getelementptr i8, ptr %frame, i64 %offset
  %address.at = getelementptr ptr, ptr %addresses, i64 %index
  store ptr %address, ptr %address.at
  %following = add i64 %index, 1
  %is_done = icmp eq i64 %following, %count
  br i1 %is_done, label %done, label %next
done:
  ret void
}

define internal void @record_if(i32 %is_wanted, ptr %record, ptr %event, ptr %stream) nounwind {
  %skips = icmp eq i32 %is_wanted, 0
  br i1 %skips, label %done, label %wanted
wanted:
  call i32 %record(ptr %event, ptr %stream)
  br label %done
done:
  ret void
}

; Gives the driver's status.
define i32 @enqueue(ptr %frame) nounwind {
  %all = load %Frame, ptr %frame, align 1
  %get = extractvalue %Frame %all, 0
  %set = extractvalue %Frame %all, 1
  %record = extractvalue %Frame %all, 2
  %launch = extractvalue %Frame %all, 3
  %context = extractvalue %Frame %all, 4
  %function = extractvalue %Frame %all, 5
  %count = extractvalue %Frame %all, 6
  %offsets = extractvalue %Frame %all, 7
  %groups.x = extractvalue %Frame %all, 8, 0
  %groups.y = extractvalue %Frame %all, 8, 1
  %groups.z = extractvalue %Frame %all, 8, 2
  %threads.x = extractvalue %Frame %all, 8, 3
  %threads.y = extractvalue %Frame %all, 8, 4
  %threads.z = extractvalue %Frame %all, 8, 5
  %is_first = extractvalue %Frame %all, 9
  %is_last = extractvalue %Frame %all, 10
  %before = extractvalue %Frame %all, 11
  %after = extractvalue %Frame %all, 12
  %stream = extractvalue %Frame %all, 13
  %shared = extractvalue %Frame %all, 14
  %callers.at = alloca ptr
  %addresses = alloca ptr, i64 %count
  call void @list_parameters(ptr %frame, ptr %offsets, i64 %count, ptr %addresses)
  store ptr null, ptr %callers.at
  call i32 %get(ptr %callers.at)
  %callers = load ptr, ptr %callers.at
  %is_other = icmp ne ptr %callers, %context
  br i1 %is_other, label %enter, label %current
enter:
  %refusal = call i32 %set(ptr %context)
  %is_current = icmp eq i32 %refusal, 0
  br i1 %is_current, label %current, label %refused
current:
  call void @record_if(i32 %is_first, ptr %record, ptr %before, ptr %stream)
  %status = call i32 %launch(ptr %function, i32 %groups.x, i32 %groups.y, i32 %groups.z,
    i32 %threads.x, i32 %threads.y, i32 %threads.z, i32 %shared, ptr %stream, ptr %addresses, ptr null)
  call void @record_if(i32 %is_last, ptr %record, ptr %after, ptr %stream)
  br i1 %is_other, label %leave, label %done
leave:
  call i32 %set(ptr %callers)
  br label %done
done:
  ret i32 %status
refused:
  ret i32 %refusal
}
