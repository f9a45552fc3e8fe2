; The native half of the thread pool; pool.py is the other. It is IR so that it needs no C compiler.
; A job is a frame, as targets/native/interface.py describes it. pool.py defines @futex_call.

%Header = type { ptr, i64, [5 x i64], i64, ptr }   ; entry, groups, ..., scratch bytes, scratch
%Signal = type { i32, i32 }                        ; count, sleepers

; These mirror the structures of pool.py. What threads write has a pair of cache lines to itself.
%Pool = type {
  ptr, i64, i64, i64, i64, ptr, [10 x i64],        ; job, threads, chunk, lowest thread, failure, shares
  i64, i64, [14 x i64],                            ; state: 2 for each worker inside, 1 if open; nanoseconds of work
  %Signal, [15 x i64]                              ; the job is done
}
%Share = type { i64, i64, ptr, i64, ptr, i64, [10 x i64] }   ; next, end, pool, thread, signal, nanoseconds to spin

; interrupts.py sets the first two.
@main_thread = global i64 0
@next_handler = global ptr null
@escape = internal global ptr null                 ; a jmp_buf, while the main thread is in a kernel

declare i32 @_setjmp(ptr) returns_twice
declare void @_longjmp(ptr, i32) noreturn
declare i64 @pthread_self()
declare i32 @clock_gettime(i32, ptr)
declare i32 @pthread_setcanceltype(i32, ptr)
declare i32 @sched_yield()
declare i64 @syscall(i64, ...)

define internal i64 @now() noinline nounwind {
  %time = alloca [2 x i64]
  call i32 @clock_gettime(i32 1, ptr %time)        ; CLOCK_MONOTONIC
  %seconds = load i64, ptr %time
  %rest.at = getelementptr i64, ptr %time, i64 1
  %rest = load i64, ptr %rest.at
  %whole = mul i64 %seconds, 1000000000
  %now = add i64 %whole, %rest
  ret i64 %now
}

define void @on_interrupt(i32 %signal) nounwind {
  %next = load volatile ptr, ptr @next_handler
  call void %next(i32 %signal)
  %thread = call i64 @pthread_self()
  %main = load volatile i64, ptr @main_thread
  %escape = load volatile ptr, ptr @escape
  %is.main = icmp eq i64 %thread, %main
  %in.kernel = icmp ne ptr %escape, null
  %may.jump = and i1 %is.main, %in.kernel
  br i1 %may.jump, label %jump, label %done
jump:
  store volatile ptr null, ptr @escape
  call void @_longjmp(ptr %escape, i32 1)
  unreachable
done:
  ret void
}

; Calls the job's entry point. Ctrl-C on the main thread is the failure numbered 0.
define internal i64 @run_groups(ptr %job, ptr %scratch, i64 %first, i64 %end) noinline nounwind {
entry:
  %escape = alloca [64 x i64], align 16
  %kernel = load ptr, ptr %job, align 1
  %thread = call i64 @pthread_self()
  %main = load volatile i64, ptr @main_thread
  %is.main = icmp eq i64 %thread, %main
  br i1 %is.main, label %prepare, label %plain
plain:
  %failure = call i64 %kernel(ptr %job, ptr %scratch, i64 %first, i64 %end)
  ret i64 %failure
prepare:
  %jumped = call i32 @_setjmp(ptr %escape) returns_twice
  %interrupted = icmp ne i32 %jumped, 0
  br i1 %interrupted, label %escaped, label %watched
watched:
  store volatile ptr %escape, ptr @escape
  %own.failure = call i64 %kernel(ptr %job, ptr %scratch, i64 %first, i64 %end)
  store volatile ptr null, ptr @escape
  ret i64 %own.failure
escaped:
  ret i64 65536                                    ; 1 << FAILURE_BITS
}

define internal void @notify(ptr %signal) nounwind {
  atomicrmw add ptr %signal, i32 1 seq_cst
  %sleepers.at = getelementptr %Signal, ptr %signal, i64 0, i32 1
  %sleepers = load atomic i32, ptr %sleepers.at seq_cst, align 4
  %any = icmp ne i32 %sleepers, 0
  br i1 %any, label %wake, label %done
wake:
  %futex = load i64, ptr @futex_call
  call i64 (i64, ...) @syscall(i64 %futex, ptr %signal, i64 129, i64 2147483647)   ; FUTEX_WAKE_PRIVATE
  br label %done
done:
  ret void
}

; Spins and then sleeps until the signal's count is no longer %seen. It may return earlier.
define internal void @await(ptr %signal, i32 %seen, i64 %spin, ptr %timeout) noinline nounwind {
entry:
  %start = call i64 @now()
  br label %look
look:
  %count = load atomic i32, ptr %signal acquire, align 4
  %changed = icmp ne i32 %count, %seen
  br i1 %changed, label %done, label %time
time:
  %now = call i64 @now()
  %waited = sub i64 %now, %start
  %enough = icmp sge i64 %waited, %spin
  br i1 %enough, label %sleep, label %spinning
spinning:
  %briefly = icmp slt i64 %waited, 3000
  br i1 %briefly, label %look, label %yield
yield:                                             ; the thread that we wait for may need this core
  call i32 @sched_yield()
  br label %look
sleep:
  %sleepers = getelementptr %Signal, ptr %signal, i64 0, i32 1
  atomicrmw add ptr %sleepers, i32 1 seq_cst
  %futex = load i64, ptr @futex_call
  %expected = zext i32 %seen to i64
  call i64 (i64, ...) @syscall(i64 %futex, ptr %signal, i64 128, i64 %expected, ptr %timeout)   ; FUTEX_WAIT_PRIVATE
  atomicrmw sub ptr %sleepers, i32 1 seq_cst
  br label %done
done:
  ret void
}

; Runs groups from %first on this thread, for about %budget nanoseconds. Returns the next group, or minus a failure.
define i64 @run_alone(ptr %job, i64 %first, i64 %budget) nounwind {
entry:
  %groups.at = getelementptr %Header, ptr %job, i64 0, i32 1
  %groups = load i64, ptr %groups.at, align 1
  %scratch.at = getelementptr %Header, ptr %job, i64 0, i32 4
  %scratch = load ptr, ptr %scratch.at, align 1
  %start = call i64 @now()
  br label %run
run:
  %next = phi i64 [ %first, %entry ], [ %end, %time ]
  %chunk = phi i64 [ 1, %entry ], [ %next.chunk, %time ]
  %wanted = add i64 %next, %chunk
  %end = call i64 @llvm.smin.i64(i64 %wanted, i64 %groups)
  %failure = call i64 @run_groups(ptr %job, ptr %scratch, i64 %next, i64 %end)
  %failed = icmp ne i64 %failure, 0
  %finished = icmp eq i64 %end, %groups
  %over = or i1 %failed, %finished
  br i1 %over, label %done, label %time
time:
  %now = call i64 @now()
  %elapsed = sub i64 %now, %start
  %eighth = lshr i64 %budget, 3
  %early = icmp slt i64 %elapsed, %eighth
  %larger = shl i64 %chunk, 2
  %next.chunk = select i1 %early, i64 %larger, i64 %chunk
  %late = icmp sgt i64 %elapsed, %budget
  br i1 %late, label %done, label %run
done:
  %negated = sub i64 0, %failure
  %result = select i1 %failed, i64 %negated, i64 %end
  ret i64 %result
}

; Takes chunks from this thread's share, and then from the others'. Closes the job when none is left, or on a failure.
; False if it stopped earlier, because %budget nanoseconds had passed.
define internal i1 @work(ptr %pool, i64 %thread, i64 %budget) noinline nounwind {
entry:
  %job = load ptr, ptr %pool
  %threads.at = getelementptr %Pool, ptr %pool, i64 0, i32 1
  %threads = load i64, ptr %threads.at
  %chunk.at = getelementptr %Pool, ptr %pool, i64 0, i32 2
  %chunk = load i64, ptr %chunk.at
  %failure.at = getelementptr %Pool, ptr %pool, i64 0, i32 4
  %shares.at = getelementptr %Pool, ptr %pool, i64 0, i32 5
  %shares = load ptr, ptr %shares.at
  %stride.at = getelementptr %Header, ptr %job, i64 0, i32 3
  %stride = load i64, ptr %stride.at, align 1
  %memory.at = getelementptr %Header, ptr %job, i64 0, i32 4
  %memory = load ptr, ptr %memory.at, align 1
  %offset = mul i64 %thread, %stride
  %scratch = getelementptr i8, ptr %memory, i64 %offset
  %start = call i64 @now()
  br label %look
look:
  %distance = phi i64 [ 0, %entry ], [ %further, %move ], [ %distance, %time ]
  %busy = phi i64 [ 0, %entry ], [ %busy, %move ], [ %elapsed, %time ]
  %unwrapped = add i64 %thread, %distance
  %owner = urem i64 %unwrapped, %threads
  %share = getelementptr %Share, ptr %shares, i64 %owner
  %limit.at = getelementptr %Share, ptr %share, i64 0, i32 1
  %limit = load i64, ptr %limit.at
  %next = load atomic i64, ptr %share monotonic, align 8
  %has.some = icmp slt i64 %next, %limit
  br i1 %has.some, label %take, label %move
take:
  %first = atomicrmw add ptr %share, i64 %chunk monotonic
  %got.some = icmp slt i64 %first, %limit
  br i1 %got.some, label %run, label %move
move:
  %further = add i64 %distance, 1
  %more = icmp ult i64 %further, %threads
  br i1 %more, label %look, label %close
run:
  %wanted = add i64 %first, %chunk
  %end = call i64 @llvm.smin.i64(i64 %wanted, i64 %limit)
  %failure = call i64 @run_groups(ptr %job, ptr %scratch, i64 %first, i64 %end)
  %failed = icmp ne i64 %failure, 0
  br i1 %failed, label %report, label %check
report:
  cmpxchg ptr %failure.at, i64 0, i64 %failure monotonic monotonic
  br label %close
check:
  %any.failure = load atomic i64, ptr %failure.at monotonic, align 8
  %any.failed = icmp ne i64 %any.failure, 0
  br i1 %any.failed, label %close, label %time
time:
  %now = call i64 @now()
  %elapsed = sub i64 %now, %start
  %late = icmp ugt i64 %elapsed, %budget
  br i1 %late, label %done, label %look
close:
  %state = getelementptr %Pool, ptr %pool, i64 0, i32 7
  atomicrmw and ptr %state, i64 -2 seq_cst
  br label %done
done:
  %closed = phi i1 [ true, %close ], [ false, %time ]
  %spent = phi i64 [ %busy, %close ], [ %elapsed, %time ]
  %total = getelementptr %Pool, ptr %pool, i64 0, i32 8
  atomicrmw add ptr %total, i64 %spent monotonic
  ret i1 %closed
}

define ptr @worker(ptr %share) nounwind {
entry:
  call i32 @pthread_setcanceltype(i32 1, ptr null)   ; PTHREAD_CANCEL_ASYNCHRONOUS: Ctrl-C ends even an endless loop
  %pool.at = getelementptr %Share, ptr %share, i64 0, i32 2
  %pool = load ptr, ptr %pool.at
  %thread.at = getelementptr %Share, ptr %share, i64 0, i32 3
  %thread = load i64, ptr %thread.at
  %signal.at = getelementptr %Share, ptr %share, i64 0, i32 4
  %signal = load ptr, ptr %signal.at
  %spin.at = getelementptr %Share, ptr %share, i64 0, i32 5
  %spin = load i64, ptr %spin.at
  %state.at = getelementptr %Pool, ptr %pool, i64 0, i32 7
  br label %look
look:
  %seen = load atomic i32, ptr %signal seq_cst, align 4
  %state = load atomic i64, ptr %state.at seq_cst, align 8
  %seems.open = trunc i64 %state to i1
  br i1 %seems.open, label %enter, label %wait
enter:                                             ; while anyone is inside, no other job starts
  %before = atomicrmw add ptr %state.at, i64 2 seq_cst
  %is.open = trunc i64 %before to i1
  br i1 %is.open, label %inside, label %leave
inside:
  %threads.at = getelementptr %Pool, ptr %pool, i64 0, i32 1
  %threads = load i64, ptr %threads.at
  %lowest.at = getelementptr %Pool, ptr %pool, i64 0, i32 3
  %lowest = load atomic i64, ptr %lowest.at seq_cst, align 8
  %not.above = icmp ult i64 %thread, %threads
  %not.below = icmp uge i64 %thread, %lowest
  %is.needed = and i1 %not.above, %not.below
  br i1 %is.needed, label %run, label %leave
run:
  call i1 @work(ptr %pool, i64 %thread, i64 -1)
  br label %leave
leave:
  %with.us = atomicrmw sub ptr %state.at, i64 2 seq_cst
  %is.last = icmp eq i64 %with.us, 2
  br i1 %is.last, label %report, label %wait
report:
  %done = getelementptr %Pool, ptr %pool, i64 0, i32 10
  call void @notify(ptr %done)
  br label %wait
wait:
  call void @await(ptr %signal, i32 %seen, i64 %spin, ptr null)
  br label %look
}

; Opens a job: the groups from %first, in equal shares. This thread is thread 0 for %budget nanoseconds, if that is not 0;
; then the worker of that number takes over. True if the job is done.
define zeroext i1 @share(ptr %pool, ptr %job, i64 %first, i64 %threads, i64 %chunk, i64 %budget) nounwind {
entry:
  %groups.at = getelementptr %Header, ptr %job, i64 0, i32 1
  %groups = load i64, ptr %groups.at, align 1
  %count = sub i64 %groups, %first
  store ptr %job, ptr %pool
  %threads.at = getelementptr %Pool, ptr %pool, i64 0, i32 1
  store i64 %threads, ptr %threads.at
  %chunk.at = getelementptr %Pool, ptr %pool, i64 0, i32 2
  store i64 %chunk, ptr %chunk.at
  %lowest.at = getelementptr %Pool, ptr %pool, i64 0, i32 3
  store i64 1, ptr %lowest.at
  %failure.at = getelementptr %Pool, ptr %pool, i64 0, i32 4
  store i64 0, ptr %failure.at
  %total.at = getelementptr %Pool, ptr %pool, i64 0, i32 8
  store i64 0, ptr %total.at
  %shares.at = getelementptr %Pool, ptr %pool, i64 0, i32 5
  %shares = load ptr, ptr %shares.at
  br label %divide
divide:
  %thread = phi i64 [ 0, %entry ], [ %following, %divide ]
  %start = phi i64 [ %first, %entry ], [ %end, %divide ]
  %following = add i64 %thread, 1
  %scaled = mul i64 %count, %following
  %part = udiv i64 %scaled, %threads
  %end = add i64 %first, %part
  %share = getelementptr %Share, ptr %shares, i64 %thread
  store i64 %start, ptr %share
  %end.at = getelementptr %Share, ptr %share, i64 0, i32 1
  store i64 %end, ptr %end.at
  %more = icmp ult i64 %following, %threads
  br i1 %more, label %divide, label %open
open:
  %state.at = getelementptr %Pool, ptr %pool, i64 0, i32 7
  atomicrmw or ptr %state.at, i64 1 seq_cst
  %has.others = icmp ugt i64 %threads, 1
  br i1 %has.others, label %wake, label %begin
wake:
  %others.at = getelementptr %Share, ptr %shares, i64 1, i32 4
  %others = load ptr, ptr %others.at
  call void @notify(ptr %others)
  br label %begin
begin:
  %helps = icmp ne i64 %budget, 0
  br i1 %helps, label %help, label %hand.over
help:
  %closed = call i1 @work(ptr %pool, i64 0, i64 %budget)
  br i1 %closed, label %join, label %hand.over
join:
  %is.done = call zeroext i1 @wait(ptr %pool, i64 500000)
  ret i1 %is.done
hand.over:
  store atomic i64 0, ptr %lowest.at seq_cst, align 8
  %own.at = getelementptr %Share, ptr %shares, i64 0, i32 4
  %own = load ptr, ptr %own.at
  call void @notify(ptr %own)
  ret i1 false
}

@twenty_milliseconds = private constant [2 x i64] [i64 0, i64 20000000]

; True if the job is done. It returns on a signal too, and soon in any case, so that Python can run its handlers.
define zeroext i1 @wait(ptr %pool, i64 %spin) noinline nounwind {
entry:
  %done = getelementptr %Pool, ptr %pool, i64 0, i32 10
  %state.at = getelementptr %Pool, ptr %pool, i64 0, i32 7
  %seen = load atomic i32, ptr %done seq_cst, align 4
  %before = load atomic i64, ptr %state.at seq_cst, align 8
  %was.done = icmp eq i64 %before, 0
  br i1 %was.done, label %at.once, label %later
at.once:
  ret i1 true
later:
  call void @await(ptr %done, i32 %seen, i64 %spin, ptr @twenty_milliseconds)
  %after = load atomic i64, ptr %state.at seq_cst, align 8
  %is.done = icmp eq i64 %after, 0
  ret i1 %is.done
}
