#pragma OPENCL EXTENSION cl_khr_subgroups : enable

kernel void alone(global int *out) {
  int id = get_local_id(0);
  out += 9 * id;
  *out++ = get_sub_group_size();
  *out++ = get_num_sub_groups();
  *out++ = get_sub_group_id();
  *out++ = get_sub_group_local_id();
  if (id & 1) sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
  *out++ = sub_group_reduce_add(3 * id);
  *out++ = sub_group_scan_exclusive_add(id);
  *out++ = sub_group_scan_exclusive_min(id);
  *out++ = sub_group_broadcast(id, 0);
  *out++ = sub_group_any(id > 2);
}

__attribute__((intel_reqd_sub_group_size(8))) kernel void together(global int *out) { *out = get_sub_group_size(); }
