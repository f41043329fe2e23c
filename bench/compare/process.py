"""Runs one command to its end in a process group of its own, and says what it cost and printed."""
import contextlib
import hashlib
import json
import os
import select
import signal
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Optional, Sequence

CHUNK_BYTES = 1 << 16
KEPT_BYTES = 1 << 18
WAKE_S = 0.1


class Failure(Exception):
    """Says why something could not be measured."""


class Interrupted(Exception):
    """The user has asked for the results so far."""


@dataclass
class Run:
    status: int  # Negative for a signal.
    wall_s: float
    cpu_s: float
    peak_mib: float
    cycles: Optional[int] = None
    branch_misses: Optional[int] = None
    stdout: str = ""  # Of each stream only the start is kept.
    stderr: str = ""
    digest: str = ""  # Of all the standard output.


@dataclass
class Capture:
    """Takes any amount of output in bounded memory."""
    kept_bytes: int
    start: bytearray = field(default_factory=bytearray)
    digest: "hashlib._Hash" = field(default_factory=hashlib.sha256)

    def take(self, descriptor: int) -> bool:
        """False at the end of the stream."""
        chunk = os.read(descriptor, CHUNK_BYTES)
        self.digest.update(chunk)
        self.start += chunk[:self.kept_bytes - len(self.start)]
        return bool(chunk)

    def text(self) -> str:
        return self.start.decode(errors="backslashreplace")


class Recording:
    """Gives every run the same input. The source is read only as far as some run takes it, so one that is endless or
    never closed holds up no program that ignores it."""

    def __init__(self, source: Optional[int]) -> None:
        self.source = source  # None once it has ended.
        self.size = 0
        self._file = tempfile.TemporaryFile(buffering=0)

    def extend(self) -> None:
        assert self.source is not None
        chunk = os.read(self.source, CHUNK_BYTES)
        self.size += self._file.write(chunk)
        if not chunk:
            self.source = None

    def read(self, offset: int) -> bytes:
        return os.pread(self._file.fileno(), CHUNK_BYTES, offset)


class Feed:
    """Plays a recording into one run's pipe, and never blocks."""

    def __init__(self, recording: Recording, pipe: IO[bytes]) -> None:
        self._recording, self._pipe, self._offset = recording, pipe, 0
        os.set_blocking(pipe.fileno(), False)

    def awaited(self) -> tuple[list[int], list[int]]:
        """What must become readable, or writable, before `advance`."""
        if not self._pipe.closed:
            if self._offset < self._recording.size:
                return [], [self._pipe.fileno()]
            if self._recording.source is not None:
                return [self._recording.source], []
            self._pipe.close()
        return [], []

    def advance(self) -> None:
        if self._offset == self._recording.size:
            self._recording.extend()
            return
        try:
            self._offset += os.write(self._pipe.fileno(), self._recording.read(self._offset))
        except BrokenPipeError:
            self._pipe.close()


@dataclass
class Runner:
    measure: Path
    environment: dict[str, str]
    kept_bytes: int = KEPT_BYTES
    interrupted: bool = False

    def catch_interrupts(self) -> None:
        """From now on a signal ends only the current run, and makes `run` raise Interrupted."""
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: setattr(self, "interrupted", True))

    def run(self, command: Sequence[str], timeout_s: float, stdin: Optional[Recording] = None) -> Run:
        """Raises Failure if the command has no end of its own; any exit status is for the caller to judge."""
        out, err = Capture(self.kept_bytes), Capture(self.kept_bytes)
        reader, writer = os.pipe()
        with open(reader, "rb") as report:
            with open(writer, "wb"):
                process = subprocess.Popen([self.measure, str(writer), *command], env=self.environment, bufsize=0,
                                           stdin=subprocess.PIPE if stdin else subprocess.DEVNULL, pass_fds=[writer],
                                           stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True)
            with process:
                assert process.stdout and process.stderr
                streams = {process.stdout.fileno(): out, process.stderr.fileno(): err}
                feed = Feed(stdin, process.stdin) if stdin and process.stdin else None
                try:
                    self._serve(reader, streams, feed, timeout_s)
                    costs = report.read()
                finally:
                    # The leader is not reaped yet, so the group's number can be nobody else's.
                    with contextlib.suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
                drain(streams)
        if not costs:
            raise Failure(f"ended without being measured\n{err.text()}")
        return Run(**json.loads(costs), stdout=out.text(), stderr=err.text(), digest=out.digest.hexdigest())

    def _serve(self, report: int, streams: dict[int, Capture], feed: Optional[Feed], timeout_s: float) -> None:
        """Moves input and output until the report arrives. The streams may stay open longer, in a child."""
        deadline = time.monotonic() + timeout_s
        while not self.interrupted:
            sources, sinks = feed.awaited() if feed else ([], [])
            readable, writable, _ = select.select([report, *streams, *sources], sinks, [], WAKE_S)
            if report in readable:
                return
            if time.monotonic() > deadline:
                raise Failure(f"did not end within {timeout_s:g} s (--timeout)")
            take_from(streams, readable)
            if feed and (writable or set(sources) & set(readable)):
                feed.advance()
        raise Interrupted


def take_from(streams: dict[int, Capture], readable: list[int]) -> None:
    for descriptor in readable:
        if descriptor in streams and not streams[descriptor].take(descriptor):
            del streams[descriptor]


def drain(streams: dict[int, Capture]) -> None:
    """Takes what the pipes hold. A daemon that has left the group may keep them open, and keep writing."""
    deadline = time.monotonic() + 1
    while readable := select.select(streams, [], [], 0)[0]:
        take_from(streams, readable)
        if time.monotonic() > deadline:
            return
