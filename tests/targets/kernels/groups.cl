// Atomics, fences, copies and collectives. OpenCL C 2.0.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable

kernel void atomics(global int *words, global long *longs, global float *reals) {
  local int count;
  int i = get_global_id(0);
  if (get_local_id(0) == 0) count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_fetch_add((atomic_int *)(i & 1 ? (int *)&count : (int *)&words[0]), 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(&words[1], count);
  atomic_min(&words[2], 5 - i);
  atomic_max((global uint *)&words[3], 5u - i);
  int seen = atomic_load((atomic_int *)&words[4]);
  while (!atomic_compare_exchange_strong((atomic_int *)&words[4], &seen, seen + 2)) {}
  atomic_dec(&words[5]);
  atom_add(&longs[0], 1L << 33);
  atomic_fetch_min_explicit((atomic_long *)&longs[1], -((long)i << 32), memory_order_relaxed, memory_scope_device);
  __atomic_fetch_add(&reals[0], 0.5f, __ATOMIC_RELAXED);
  __atomic_fetch_max(&reals[1], (float)i, __ATOMIC_ACQ_REL);
}

kernel void staged(global const int *data, global int *out) {
  local int tile[24];
  event_t event = async_work_group_strided_copy(tile, data + get_group_id(0), 24, 2, 0);
  wait_group_events(1, &event);
  out[get_global_id(0)] = tile[23 - get_local_id(0)];
}

kernel void collectives(global const int *data, global int *out) {
  int i = get_global_id(0), x = data[i];
  global int *row = out + 5 * i;
  row[0] = work_group_reduce_min(x);
  row[1] = work_group_scan_inclusive_add(x);
  row[2] = work_group_scan_exclusive_max(x);
  row[3] = work_group_broadcast(x, 7);
  row[4] = work_group_any(x == 3) + 2 * work_group_all(x == 3);
}
