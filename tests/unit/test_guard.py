"""How a command-line program ends."""

import signal
import subprocess
import sys
from pathlib import Path

STOPPED_AT_ONCE = """
import os, signal, subprocess
from irpasses.cli.guard import guarded

def job():
    print(subprocess.Popen(["sleep", "20"], stdout=subprocess.DEVNULL).pid, flush=True)
    os.kill(os.getpid(), signal.SIGTERM)

guarded("program", job)
"""


def test_a_signal_ends_a_child_that_nothing_owns_yet():
    done = subprocess.run([sys.executable, "-c", STOPPED_AT_ONCE], stdout=subprocess.PIPE, check=False)
    assert done.returncode == -signal.SIGTERM
    assert not Path("/proc", str(int(done.stdout))).exists()
