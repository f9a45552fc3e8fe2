"""`sycl-lower` on files as users have them, and when things go wrong."""

import os
import random
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from commands import attempt, heed_ctrl_c, refusal, succeed

from irpasses.passes import Options
from irpasses.pipeline import BACK_ENDS, PASSES, all_passes

TEXT = """\
source_filename = "fill.cpp"
target triple = "spir64-unknown-unknown"

; Größe
define spir_kernel void @"füll \\22it\\22"(ptr addrspace(1) %out) {
  store i32 1, ptr addrspace(1) %out
  ret void
}
"""


@pytest.fixture(scope="module")
def expected():
    text = succeed("sycl-lower", input=TEXT).stdout
    assert r'@"f\C3\BCll \22it\22"' in text
    return text


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "mes données é.ll"
    path.write_text(TEXT)
    return path


@pytest.mark.parametrize(
    "data",
    [TEXT.replace("\n", "\r\n").encode(), TEXT.encode("utf-8-sig"), TEXT.rstrip().encode()],
    ids=["crlf", "bom", "no-final-newline"],
)
def test_the_way_a_file_was_saved_does_not_matter(data, source, expected):
    source.write_bytes(data)
    assert succeed("sycl-lower", source).stdout == expected


def test_the_output_may_be_the_input_and_keeps_its_mode(source, expected):
    source.chmod(0o640)
    succeed("sycl-lower", source, "-o", source)
    assert (source.read_text(), source.stat().st_mode & 0o777) == (expected, 0o640)
    assert list(source.parent.iterdir()) == [source]


def test_a_link_is_written_through(source, expected, tmp_path):
    (tmp_path / "link.ll").symlink_to("real.ll")
    succeed("sycl-lower", source, "-o", tmp_path / "link.ll")
    assert (tmp_path / "link.ll").is_symlink() and (tmp_path / "real.ll").read_text() == expected


def test_pipes_and_devices(source, expected, tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with subprocess.Popen(["sycl-lower", source, "-o", pipe]):
        assert pipe.read_text() == expected
    assert pipe.is_fifo()
    assert succeed("sycl-lower", "/dev/stdin", "-o", "/dev/stdout", input=TEXT).stdout == expected
    assert succeed("sycl-lower", source, "-o", os.devnull).stdout == ""


def test_a_reader_that_has_gone_is_no_error_to_report(source):
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run(["sycl-lower", source], stdout=writing, stderr=subprocess.PIPE, check=False)
    os.close(writing)
    assert (result.returncode, result.stderr) == (-signal.SIGPIPE, b"")


def test_a_write_that_fails_half_way_keeps_the_old_file(source, tmp_path):
    (output := tmp_path / "out.ll").write_text("old")

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (64, 64))

    assert "cannot write the output" in refusal("sycl-lower", source, "-o", output, preexec_fn=fill_disk)
    assert output.read_text() == "old" and len(list(tmp_path.iterdir())) == 2


def nested(depth):
    return f"@g = global {'[1 x ' * depth}i8{']' * depth} zeroinitializer\n".encode()


def test_nesting_up_to_the_stated_limit_is_read():
    assert succeed("sycl-lower", input=nested(500).decode()).stdout.count("[1 x") == 500


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"define void @f() {\n  ret i32 1\n}\n", "in.ll:2:7: error: invalid LLVM IR"),
        (b"define i32 @f() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}\n", "reference their own value"),
        (TEXT.encode("utf-16"), "UTF-8"),
        (b"BC\xc0\xde" + bytes(60), "invalid LLVM IR"),
        (nested(200_000), "500 levels"),
    ],
    ids=["syntax", "verifier", "utf-16", "bitcode", "nesting"],
)
def test_invalid_input_keeps_the_old_output(data, message, tmp_path):
    (tmp_path / "in.ll").write_bytes(data)
    (tmp_path / "out.ll").write_text("old")
    assert message in refusal("sycl-lower", "in.ll", "-o", "out.ll", cwd=tmp_path)
    assert (tmp_path / "out.ll").read_text() == "old"


def test_paths_that_cannot_be_used(source, tmp_path):
    assert "No such file" in refusal("sycl-lower", tmp_path / "absent.ll")
    assert "Is a directory" in refusal("sycl-lower", tmp_path)
    assert "Is a directory" in refusal("sycl-lower", source, "-o", tmp_path)
    assert "No such file" in refusal("sycl-lower", source, "-o", tmp_path / "absent/out.ll")
    os.truncate(source, 257 << 20)
    assert "larger than 256 MiB" in refusal("sycl-lower", source)


@pytest.mark.parametrize(
    "arguments", ["--device=fpga", "--group-size=0", "--group-size=1,2,3,4", "--emit=bc --llvm-version=21", "a b"]
)
def test_usage_errors(arguments):
    assert attempt("sycl-lower", *arguments.split(), input=TEXT).returncode == 2


def test_every_pass_is_listed():
    listed = [line.split()[0] for line in succeed("sycl-lower", "--list-passes").stdout.splitlines()]
    assert listed == [step.name for step in all_passes()]
    assert len(set(listed)) == len(listed) > len(PASSES)


def test_every_pass_is_shown_timed_and_verified():
    flags = "--print-after-all", "--time-passes", "--verify-each", "--emit=spirv", "--disable-output"
    lines = succeed("sycl-lower", *flags, input="define spir_kernel void @k() {\n  ret void\n}\n").stderr.splitlines()
    names = [step.name for step in (*PASSES, *BACK_ENDS["spirv"]().passes) if step.is_wanted(Options(form="spirv"))]
    assert [line.split()[-2] for line in lines if "IR Dump" in line] == names
    assert [line.split()[-1] for line in lines if " ms  " in line] == [*names, "total"]


def test_ctrl_c_leaves_no_child_and_no_file(source, tmp_path):
    source.write_text(TEXT + "".join(f"define void @f{n}() {{\n  ret void\n}}\n" for n in range(200_000)))
    with subprocess.Popen(
        ["sycl-lower", source, "-o", tmp_path / "out.ll"], stderr=subprocess.PIPE, preexec_fn=heed_ctrl_c
    ) as process:
        while not (children := Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == b""
    assert process.returncode == -signal.SIGINT
    assert not Path("/proc", children[0]).exists() and list(tmp_path.iterdir()) == [source]


def test_corrupt_bitcode_is_lowered_or_refused(source, tmp_path):
    succeed("sycl-lower", source, "-o", tmp_path / "good.bc")
    good, dice = (tmp_path / "good.bc").read_bytes(), random.Random(1)
    statuses = set()
    for _ in range(15):
        data = bytearray(good)
        data[dice.randrange(4, len(data))] ^= 1 << dice.randrange(8)
        result = attempt("sycl-lower", input=data, text=False)
        assert b"Traceback" not in result.stderr
        statuses.add(result.returncode)
    assert statuses == {0, 1}
