"""Child processes that never outlive us."""

import errno
import os
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from tempfile import NamedTemporaryFile
from typing import Any, NoReturn

from irpasses.errors import LoweringError

_LONGEST_COMMAND = 1 << 17


class JobFailed(BaseException):
    """A tool failed, and has said why. Its exit status becomes ours."""

    def __init__(self, status: int) -> None:
        self.status = status


def _cannot_run(program: str, error: OSError) -> LoweringError:
    remedy = "check its path, and PATH" if error.errno == errno.ENOENT else "check that it is a program"
    return LoweringError(f"cannot run '{program}': {error.strerror}", remedy)


@contextmanager
def started(command: Sequence[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A running command, which is waited for on the way out, and stopped first if that is by an exception."""
    try:
        child = subprocess.Popen(command, close_fds=False, **options)  # make's job server is inherited
    except OSError as error:
        raise _cannot_run(command[0], error) from None
    with child:
        try:
            yield child
            child.wait()
        except BaseException:
            child.terminate()
            child.wait()
            raise


@contextmanager
def running(command: Sequence[str]) -> Iterator[None]:
    """Runs one of the compiler's jobs beside the body of the `with`; the job must succeed."""
    with _shortened(command) as short, started(short) as child:
        yield
    check(command, child.returncode)


@contextmanager
def _shortened(command: Sequence[str]) -> Iterator[Sequence[str]]:
    """As the driver does, a command too long for the system gets a response file."""
    if sum(map(len, command)) < _LONGEST_COMMAND:
        yield command
        return
    quoted = ('"' + word.replace("\\", "\\\\").replace('"', '\\"') + '"' for word in command[2:])
    with NamedTemporaryFile(suffix=".rsp") as file:
        file.write(os.fsencode("\n".join(quoted)))
        file.flush()
        yield [*command[:2], f"@{file.name}"]


def captured(command: Sequence[str], **options: Any) -> tuple[int, str]:
    """The exit status and the diagnostics of a command."""
    with started(command, stderr=subprocess.PIPE, **options) as child:
        said = child.communicate()[1]
    return child.returncode, os.fsdecode(said)


def answer(command: Sequence[str]) -> str:
    """What a command prints."""
    with started(command, stdout=subprocess.PIPE) as child:
        printed = child.communicate()[0]
    check(command, child.returncode)
    return os.fsdecode(printed).strip()


def relay(diagnostics: str) -> None:
    sys.stderr.buffer.write(os.fsencode(diagnostics))
    sys.stderr.flush()


def check(command: Sequence[str], status: int) -> None:
    if status < 0:
        raise LoweringError(
            f"'{os.path.basename(command[0])}' ended by a signal: {signal.strsignal(-status)}",
            "try the command without sycl-lower-cc; if that works, report this as a bug",
        )
    if status:
        raise JobFailed(status)


def hand_over(command: Sequence[str], environment: Mapping[str, str] = os.environ) -> NoReturn:
    """Become `command`."""
    for ignored_by_python in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(ignored_by_python, signal.SIG_DFL)
    try:
        os.execvpe(command[0], list(command), environment)
    except OSError as error:
        raise _cannot_run(command[0], error) from None
