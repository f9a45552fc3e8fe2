"""DPC++ lowers two functions by name. Renamed for the device compile, they reach us as plain C++."""

ITEM_FUNCTION = "parallel_for_work_item"
DEVICE_RENAMES = {
    "kernel_parallel_for_work_group": "kernel_sycl_lower_work_group",
    ITEM_FUNCTION: "sycl_lower_work_item",
}
