"""The options that `sycl-lower` and `sycl-lower-cc` share."""

from argparse import ArgumentParser, ArgumentTypeError

from irpasses.hardware.register_files import DEFAULT_GPU, REGISTER_FILES
from irpasses.version import __version__


def _group_size(text: str) -> tuple[int, ...]:
    parts = text.split(",")
    if len(parts) > 3 or not all(part.isdecimal() and 0 < int(part) <= 1 << 16 for part in parts):
        raise ArgumentTypeError(f"'{text}' is not one to three sizes from 1 to 65536, such as 256 or 16,16")
    return tuple(map(int, parts))


def add_shared_options(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", choices=("any", "cpu", "gpu"), help="the kind of device to tune for")
    add("--group-size", type=_group_size, metavar="N[,N[,N]]", help="the group size to tune for, in SYCL's order")
    add("--gpu", choices=REGISTER_FILES, default=DEFAULT_GPU, help="the Intel GPU whose registers ESIMD pins must fit")
    add("--remarks", action="store_true", help="say which variables went to local memory and why each barrier stands")
    add("--version", action="version", version=f"%(prog)s {__version__}")
