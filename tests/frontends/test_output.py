import os

from clumpsim.frontends.console import output


def test_lines_that_nothing_reads_are_counted_and_block_no_one(monkeypatch):
    monkeypatch.setattr(output, "WAITING_CHARACTERS_MAX", 1000)
    reader, writer = os.pipe()
    pipe = output.Output(writer)
    pipe.print("x" * 2**20)  # more than a pipe holds
    for _ in range(7):
        pipe.print("too late")
    with os.fdopen(reader, encoding="utf-8") as lines:
        assert len(next(lines)) == 2**20 + 1
        assert next(lines) == "Lines left out because nothing read them: 7\n"
    os.close(writer)
