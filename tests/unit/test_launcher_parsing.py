"""How the launcher reads command lines, and what it does without a SYCL compiler."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from irpasses.errors import LoweringError
from irpasses.launcher import driver
from irpasses.launcher.cc1 import FrontEnd, action_of, is_device_job
from irpasses.launcher.lowering import options_for
from irpasses.launcher.processes import running
from irpasses.launcher.replay import needs_replay
from irpasses.launcher.settings import Settings
from irpasses.support import command_words

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
awkward = st.text(st.sampled_from(" \t\n\r\"'\\$@-=#;aé"), max_size=8)
options = st.sampled_from(["-o", "-x", "c++", "ir", "-", "a.cpp", "-emit-llvm", "-S", "-triple", "-include", "-E"])


def as_clang_prints(job):
    return "".join(' "' + "".join("\\" * (c in '"\\$') + c for c in word) + '"' for word in job) + "\n"


@seeded
@given(st.lists(st.lists(awkward, min_size=1, max_size=5), max_size=4))
def test_jobs_are_read_as_they_were_printed(jobs):
    banner = "clang version 22\nTarget: x86_64\nThread model: posix\nInstalledDir: /bin\n (in-process)\n"
    warning = "clang: warning: argument unused\n"
    plan = driver.parse_plan(0, banner + warning + "".join(map(as_clang_prints, jobs)))
    assert (plan.jobs, plan.diagnostics) == (jobs, warning)


@seeded
@given(st.lists(options | awkward, max_size=8))
def test_any_cc1_command_is_understood_or_refused(words):
    job = ["clang", "-cc1", "-fsycl-is-device", *words]
    if is_device_job(job) and action_of(job):
        assert needs_replay([job])
        try:
            front_end = FrontEnd(job)
        except LoweringError:
            assert "a.cpp" not in words or {"-o", "-include"} & set(words)
        else:
            assert front_end.source in words and not action_of(front_end.flags) and "-o" not in front_end.flags


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("-a\r\n  -b\t-c", ["-a", "-b", "-c"]),
        (r"""-I"a b"/c 'd "e"' f\ g "h\"i" 'j\'k' """, ["-Ia b/c", 'd "e"', "f g", 'h"i', "j'k"]),
        ("-DX=#1 'open", ["-DX=#1", "open"]),
    ],
)
def test_response_files_are_split_as_llvm_does(text, words):
    assert command_words.words(text) == words


def test_response_files_nest_and_may_be_absent_or_circular(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "outer").write_text("\ufeff-a @inner @absent")
    (tmp_path / "inner").write_text("-fsycl @outer")
    assert command_words.expanded(["@outer"]) == ["-a", "-fsycl", "@outer", "@absent"]


def test_a_job_too_long_for_the_system_gets_a_response_file(clang, tmp_path):
    (tmp_path / "a.c").write_text('#if M99999 != 1\n#error\n#endif\n_Static_assert(sizeof TEXT == 4, "");\n')
    padding = [f"-DM{n}=1{' ' * 20}" for n in range(100_000)]
    with running(
        [clang, "-cc1", *padding, '-DTEXT="a\\\\ "', "-o", str(tmp_path / "a.ll"), "-emit-llvm", f"{tmp_path}/a.c"]
    ):
        pass
    assert (tmp_path / "a.ll").exists()


@pytest.mark.parametrize(
    ("triple", "chosen", "device"),
    [
        ("spir64", None, "any"),
        ("spir64_x86_64", None, "cpu"),
        ("spir64_gen", None, "gpu"),
        ("spir64_gen", "any", "any"),
    ],
)
def test_each_image_is_tuned_for_its_device(triple, chosen, device):
    assert options_for(f"{triple}-unknown-unknown", Settings(chosen, None, False, "")).device == device


def launch(*command, **keywords):
    return subprocess.run(["sycl-lower-cc", *command], capture_output=True, text=True, check=False, **keywords)


def test_other_commands_run_once_and_untouched(tmp_path):
    script = 'echo ran >> log; cat; printf "[%s]" "$@"; echo warning >&2; exit 7'
    result = launch("--device=cpu", "sh", "-c", script, "sh", "--remarks", "a b", "", "--", input="in", cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr) == (7, "in[--remarks][a b][][--]", "warning\n")
    assert (tmp_path / "log").read_text() == "ran\n"


def test_a_compiler_that_hides_its_jobs_is_refused(tmp_path):
    (tmp_path / "a.cpp").touch()
    result = launch("true", "-fsycl", "-c", "a.cpp", cwd=tmp_path)
    assert result.returncode == 1 and "does not list its jobs" in result.stderr


def test_a_missing_compiler_and_a_missing_command():
    result = launch("no-such-icpx", "-fsycl")
    assert result.returncode == 1 and "cannot run 'no-such-icpx'" in result.stderr
    assert launch("--remarks").returncode == 2
