"""Running the command-line programs as their users do."""

import signal
import subprocess
from pathlib import Path

E2E = Path(__file__).resolve().parent
CONFORMANCE = E2E.parent / "conformance"
PROGRAMS = E2E / "programs"


def heed_ctrl_c():
    """For `preexec_fn`: a test run that was started in the background would hand down an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def attempt(*command, **options):
    options = {"capture_output": True, "text": True, "timeout": 900, "check": False} | options
    return subprocess.run([str(word) for word in command], **options)


def succeed(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, f"{command} ended with {result.returncode}\n{result.stdout}\n{result.stderr}"
    return result


def refusal(*command, **options):
    """The message of a command that must fail with one clean error."""
    result = attempt(*command, **options)
    assert result.returncode == 1, result.stderr
    assert result.stderr.count("remedy: ") == 1, result.stderr
    assert "Traceback" not in result.stderr and "internal error" not in result.stderr, result.stderr
    return result.stderr
