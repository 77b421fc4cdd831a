"""What runs in a supervised process, and in the fork server from which it comes.

The fork server does the slow start-up once, and then forks a child for each request. It runs no
user's code and is not confined, so it can end the children when the supervisor itself is killed.
"""

import gc
import json
import mmap
import os
import pickle
import shutil
import signal
import socket
import sys
import tempfile
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import IO, Any, NoReturn

import psutil

from ttt import clock
from ttt.supervisor.confinement import confine, require_confinement

# A child keeps three integers in a small file, which costs it no system call and outlives it.
STEPS, LABEL, PAUSED = range(3)
STATUS_BYTES = 24
SCRATCH_BYTES = 500_000_000


class Interrupted(BaseException):
    """It is not an `Exception`, so a student's `except Exception:` lets it through."""


@dataclass(frozen=True)
class Setup:
    """The first message that a child is sent."""

    serve: Callable[["Parent"], None]
    folder: Path  # it holds `status` and `scratch`
    is_confined: bool
    directory: str
    import_path: list[str]
    environment: dict[str, str]


def write_message(pipe: IO[bytes], data: bytes) -> None:
    pipe.write(len(data).to_bytes(8) + data)
    pipe.flush()


def read_message(pipe: IO[bytes], most_bytes: int = sys.maxsize) -> bytes:
    size = int.from_bytes(pipe.read(8))
    if not 0 < size <= most_bytes or len(data := pipe.read(size)) < size:
        raise EOFError
    return data


class Parent:
    """A child's view of its supervisor."""

    def __init__(self, requests: IO[bytes], replies: IO[bytes], setup: Setup) -> None:
        self._requests, self._replies, self._is_confined = requests, replies, setup.is_confined
        self.scratch = setup.folder / "scratch"
        with open(setup.folder / "status", "r+b") as file:
            self._status = memoryview(mmap.mmap(file.fileno(), STATUS_BYTES)).cast("q")
        clock.watchers.append(self._note_pause)
        self._is_interruptible = False
        signal.signal(signal.SIGINT, self._on_interrupt)

    def receive(self) -> Any:
        return pickle.loads(read_message(self._requests))

    def send(self, reply: object) -> None:
        """A confined child may send only JSON, since to unpickle something is to run it."""
        data = json.dumps(reply).encode() if self._is_confined else pickle.dumps(reply)
        write_message(self._replies, data)

    def begin_step(self, label: int = 0) -> None:
        """Restart a limit that is `per_step`. The label can be read even after a crash."""
        self._status[LABEL] = label
        self._status[STEPS] += 1

    @contextmanager
    def interruptible(self) -> Iterator[None]:
        """Within this, a limit that has `grace` first raises `Interrupted`."""
        self._is_interruptible = True
        try:
            yield
        finally:
            self._is_interruptible = False

    def _on_interrupt(self, *_: object) -> None:
        if self._is_interruptible:
            raise Interrupted

    def _note_pause(self, is_paused: bool) -> None:
        self._status[PAUSED] = is_paused


def process_tree(root: psutil.Process, is_thorough: bool = False) -> list[psutil.Process]:
    """A process with all that it has started.

    Its process group is quick to find, and includes orphans. Its descendants include any that have
    left the group, and are all that Windows has.
    """
    pids = set()
    for pid in psutil.pids() if os.name == "posix" else ():
        with suppress(OSError):
            if os.getpgid(pid) == root.pid:
                pids.add(pid)
    tree = {root}
    with suppress(psutil.Error):
        tree.update(root.children(recursive=True) if is_thorough or not pids else ())
    for pid in pids:
        with suppress(psutil.Error):
            tree.add(psutil.Process(pid))
    return list(tree)


def signal_group(root: psutil.Process, name: str) -> None:
    """One call reaches the whole group, however fast it is forking."""
    if os.name == "posix":
        with suppress(OSError):
            os.killpg(root.pid, getattr(signal, name))


def kill_tree(root: psutil.Process) -> None:
    signal_group(root, "SIGSTOP")  # so that none is orphaned before it has been found
    for process in process_tree(root, is_thorough=True):
        with suppress(psutil.Error):
            process.kill()
    signal_group(root, "SIGKILL")


def serve_forks(control: socket.socket, folder: Path) -> NoReturn:
    """The fork server. A message is a new child's two pipes, or the pid of one that has ended."""
    children: set[int] = set()  # not reaped until then, so their pids cannot be used again
    try:
        with suppress(Exception):  # each child then tries for itself, and reports the error
            _prepare(folder)
        gc.freeze()  # or the collector would make each child copy every page
        while True:
            message, pipes, _, _ = socket.recv_fds(control, 8, 2)
            if not message:
                break
            if not pipes:
                children.remove(os.waitpid(int.from_bytes(message), 0)[0])
            elif pid := os.fork():
                children.add(pid)
            else:
                children.clear()
                control.close()
                os.setsid()
                _live(pipes[0], pipes[1], folder)
                os._exit(0)
            for pipe in pipes:
                os.close(pipe)
    finally:
        for pid in children:
            kill_tree(psutil.Process(pid))
            os.waitpid(pid, 0)
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(0)


def start_fork_server() -> None:
    serve_forks(socket.socket(fileno=_take_over(0)), Path(sys.argv.pop()))


def start_without_fork() -> None:
    """Where there is no fork server, a child must notice its supervisor's death for itself."""
    supervisor = psutil.Process(int(sys.argv.pop()))

    def end() -> NoReturn:
        for process in set(process_tree(psutil.Process(), True)) - {psutil.Process()}:
            with suppress(psutil.Error):
                process.kill()
        os._exit(0)

    def end_with_supervisor() -> None:
        supervisor.wait()
        end()

    watcher = threading.Thread(target=end_with_supervisor, daemon=True)
    _live(_take_over(0), _take_over(1), Path(sys.argv.pop()), watcher.start)
    end()


def _take_over(descriptor: int) -> int:
    """A private copy of it. The original, as print() or input() knows it, then leads nowhere."""
    copy = os.dup(descriptor)
    _disconnect(descriptor)
    return copy


def _disconnect(*descriptors: int) -> None:
    with open(os.devnull, "r+b") as nowhere:
        for descriptor in descriptors:
            os.dup2(nowhere.fileno(), descriptor)


@cache
def _prepare(folder: Path) -> list[Path]:
    prepare, confines = pickle.loads((folder / "prepare").read_bytes())
    if confines:
        require_confinement()  # which imports what it takes
    return list(prepare() or ()) if prepare else []


def _live(
    incoming: int, outgoing: int, folder: Path, then: Callable[[], None] = lambda: None
) -> None:
    """A child's whole life. Its greeting is sent before any user's code has run."""
    with suppress(BaseException):  # the supervisor sees that it has ended
        requests, replies = open(incoming, "rb"), open(outgoing, "wb")
        if hasattr(os, "register_at_fork"):  # a fork that kept a pipe would hide this one's death
            os.register_at_fork(after_in_child=partial(_disconnect, incoming, outgoing))
        try:
            setup: Setup = pickle.loads(read_message(requests))
            parent = Parent(requests, replies, setup)
            _move_in(setup, parent.scratch, readable=_prepare(folder))
        except Exception:
            write_message(replies, json.dumps(traceback.format_exc()).encode())
            raise
        write_message(replies, json.dumps(os.getpid()).encode())
        then()
        setup.serve(parent)


def _move_in(setup: Setup, scratch: Path, readable: list[Path]) -> None:
    os.environ.clear()
    os.environ.update(setup.environment, TMPDIR=str(scratch))
    tempfile.tempdir = None
    if setup.is_confined:
        import resource  # Windows has none

        os.environ["HOME"] = str(scratch)
        resource.setrlimit(resource.RLIMIT_FSIZE, (SCRATCH_BYTES, SCRATCH_BYTES))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        confine(scratch, readable)
    os.chdir(scratch if setup.is_confined else setup.directory)
    sys.path[:] = setup.import_path
