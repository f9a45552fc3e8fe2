"""What `--list-devices` prints."""

from irpasses.runtime.backends.opencl import devices, driver, probe
from irpasses.runtime.placement import Placement


def listing() -> str:
    """Every device is tried anew. A star marks where a call with host arrays runs."""
    found = [(number, device, devices.fault_of(device, asks_again=True)) for number, device in driver.all_devices()]
    probe.remember(devices.has_working_gpu())
    native, chosen = Placement("native").default, Placement().default
    rows = [("", "PYOPENCL_CTX", "device", "platform", "tuning", "form", "also takes")]
    rows.append(("*" * (chosen is native), "", native.device.name, "native", native.tuning, "", ""))
    for number, device, _ in found:
        best, *others = driver.forms_of(device)
        names, is_chosen = (device.name.strip(), device.platform.name.strip()), chosen.device == device
        rows.append(("*" * is_chosen, number, *names, devices.tuning_for(device), best, ", ".join(others)))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    lines += (f"{number} is passed over: it cannot build a trivial program: {why}" for number, _, why in found if why)
    return "".join(f"{line}\n" for line in lines)
