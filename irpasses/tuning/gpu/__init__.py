"""Tuning for GPUs, in the order of its steps, which `entry_points` runs:

legality     whether a thread may run several items
tracing      the SPMD kernel as a `group_program`: all items in lockstep, with `tables` for what is known
plan         for each `layout` worth weighing:
  forwarding   which loads of local memory come from registers, and which stores and barriers stay
  emission     one thread's code, through `lanes`, `memory_steps` and `local_arrays`, into `thread_code`
  cost         how long that code takes
batch        several groups in a block
"""
