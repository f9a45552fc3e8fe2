"""Reading an input and writing an output, where "-" is the standard stream."""

import os
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from irpasses.errors import LoweringError

STREAM = "-"
MAX_INPUT_MIB = 256


def input_name(path: str) -> str:
    return "<stdin>" if path == STREAM else path


def read_input(path: str) -> bytes:
    limit = MAX_INPUT_MIB << 20
    try:
        with open(0 if path == STREAM else path, "rb", closefd=path != STREAM) as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise LoweringError(f"cannot read the input: {error.strerror}", "check the path", input_name(path)) from None
    if len(data) > limit:
        raise LoweringError(
            f"the input is larger than {MAX_INPUT_MIB} MiB", "split it with llvm-split", input_name(path)
        )
    return data


def write_output(path: str, data: bytes) -> None:
    """Write all of `data`, or leave an existing file as it was."""
    try:
        if path in (STREAM, "/dev/stdout"):
            with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
                stream.write(data)
        elif os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe must not be replaced
            Path(path).write_bytes(data)
        else:
            _replace(Path(os.path.realpath(path)), data)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise LoweringError(
            f"cannot write the output: {error.strerror}",
            "name a file in a folder that exists, is writable and has free space",
            "<stdout>" if path == STREAM else path,
        ) from None


def _replace(target: Path, data: bytes) -> None:
    with TemporaryDirectory(prefix=".sycl-lower-", dir=target.parent) as folder:
        draft = Path(folder, "output")
        draft.write_bytes(data)
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
