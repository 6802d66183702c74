"""Standard streams that are closed, full, or pipes without a reader."""

import os
import subprocess
import sys

import pytest

from scripts.make_examples import item, write_dimension
from tests.importers.support import ground

pytestmark = pytest.mark.skipif(os.name != "posix", reason="it uses the shell's redirections")


def run(line):
    """With buffered output, as users have it. $GONE is a pipe whose reader has left."""
    reader, writer = os.pipe()
    os.close(reader)
    environment = os.environ | {"GONE": str(writer), "PYTHONUNBUFFERED": ""}
    command = ["bash", "-c", f'exec "$0" -m clumpsim {line}', sys.executable]
    done = subprocess.run(
        command, env=environment, pass_fds=[writer], capture_output=True, text=True
    )
    os.close(writer)
    return done.returncode, done.stdout, done.stderr


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("--help >&$GONE", 141),
        ("--version >&$GONE", 141),
        ("--version >&-", 0),
        ("nonsense 2>&$GONE", 2),
        ("watch --frames 0 2>&$GONE", 2),
        ("watch --frames 0 2>&-", 2),
        ("watch <&- >&- 2>&-", 2),
    ],
)
def test_the_exit_status_holds_and_nothing_strays_to_another_stream(line, status):
    assert run(line) == (status, "", "")


@pytest.mark.skipif(sys.platform != "linux", reason="there is no /dev/full")
def test_output_that_cannot_be_written_is_one_line():
    status, _, errors = run("--version >/dev/full")
    assert (status, errors) == (2, "clumpsim: [Errno 28] No space left on device\n")


def test_a_reader_that_leaves_during_inspect_is_no_fault_of_the_save(tmp_path):
    save = write_dimension(tmp_path, ground(), [item("bone", (1, 64, 5))])
    status, _, errors = run(f"inspect {save} >&$GONE")
    assert status == 141 and "Broken pipe" not in errors
