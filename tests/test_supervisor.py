"""The supervisor, with a fork server as on Linux, and without one as on macOS and Windows."""

import json
import os
import socket
import subprocess
import sys
import time
import uuid
from pathlib import Path

import psutil
import pytest

from tests.helpers import ROOT
from ttt import clock
from ttt.supervisor import (
    Interrupted,
    Limit,
    ProcessDied,
    Supervisor,
    parent_side,
    require_confinement,
)

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it imitates the others")


def serve(parent):
    """Runs each request, and replies with its `reply`, or with the name of its error."""
    while True:
        names = globals() | {"parent": parent, "reply": None}
        source = parent.receive()
        try:
            with parent.interruptible():
                exec(source, names)
        except (Exception, Interrupted) as error:
            names["reply"] = type(error).__name__
        parent.send(names["reply"])


@pytest.fixture(params=["fork", "launcher"])
def system(request, monkeypatch, tmp_path):
    """In a venv on Windows, `python` is a launcher that starts the real one as its child."""
    if request.param == "launcher":
        launcher = tmp_path / "python"
        launcher.write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
        launcher.chmod(0o755)
        monkeypatch.setattr(sys, "executable", str(launcher))
        monkeypatch.setattr(parent_side, "CAN_FORK", False)


def sleeper(tag):
    return f"[sys.executable, '-c', 'import time; time.sleep(60)', {tag!r}]"


def running(tag, tries=100):
    for _ in range(tries):
        processes = psutil.process_iter(["cmdline"])
        found = [each for each in processes if tag in (each.info["cmdline"] or ())]
        if not found:
            break
        time.sleep(0.05)
    return found


@pytest.mark.parametrize(
    ("code", "limit", "words"),
    [
        ("os._exit(1)", Limit(60), ProcessDied.CRASHED),
        ("os.fork() and os._exit(1); time.sleep(99)", Limit(60), ProcessDied.CRASHED),
        ("sum(range(10**12))", Limit(0.2, grace=0.1), ProcessDied.LATE),
        ("clock.pause(); time.sleep(99)", Limit(0.2), ProcessDied.LATE),
        ("clock.pause(); time.sleep(99)", Limit(0.2, compiling=0.2), ProcessDied.LATE),
        ("while True: parent.begin_step()", Limit(0.2), ProcessDied.LATE),
        ("while True: pass", Limit(60, processor_seconds=0.2), ProcessDied.BUSY),
        ("x = b'x' * 600_000_000; time.sleep(99)", Limit(60), "0.5 GB of memory"),
        (
            "subprocess.run([psutil.Process().exe(), '-c', 'x = b\"x\" * 6 * 10**8\\nwhile 1: 0'])",
            Limit(60),
            "0.5 GB of memory",
        ),
    ],
)
def test_a_wait_always_ends_and_says_why(system, code, limit, words):
    with Supervisor() as supervisor, supervisor.start(serve, most_bytes=5e8) as child:
        with pytest.raises(ProcessDied, match=words):
            child.ask(code, limit)


def test_an_interrupt_comes_first_and_some_time_may_be_excused(system):
    with Supervisor() as supervisor, supervisor.start(serve) as child:
        assert child.ask("time.sleep(99)", Limit(0.2, grace=30)) == "Interrupted"
        assert child.waited > 0.2
        paused = "with clock.paused(): time.sleep(1)"
        assert child.ask(paused, Limit(0.5, compiling=30)) is None and child.waited < 0.5
        steps = "for n in range(20): parent.begin_step(n); time.sleep(0.05)"
        assert child.ask(steps, Limit(0.5, per_step=True)) is None
    assert child.label == 19 and clock.is_running()


def test_a_frozen_child_takes_no_time(system):
    with Supervisor() as supervisor, supervisor.start(serve) as child:
        spin = "subprocess.Popen([psutil.Process().exe(), '-c', 'while True: pass'])"
        spinner = psutil.Process(child.ask(f"reply = {spin}.pid", Limit(60)))
        child.freezes = True
        time.sleep(0.5)
        child.freezes = False
        assert spinner.status() == psutil.STATUS_STOPPED
        assert child.ask("reply = 1", Limit(60)) == 1 and spinner.status() != psutil.STATUS_STOPPED


@pytest.mark.parametrize("can_fork", [True, False])
def test_children_end_when_their_supervisor_is_killed(can_fork, tmp_path):
    tag = uuid.uuid4().hex
    request = f"subprocess.Popen({sleeper(tag)})"
    (tmp_path / "run.py").write_text(
        "import os\nfrom tests.test_supervisor import *\n"
        f"parent_side.CAN_FORK = {can_fork}\n"
        "child = Supervisor().start(serve)\n"
        f"assert child.ask({request!r}, Limit(60)) is None\n"
        "os.kill(os.getpid(), 9)"
    )
    variables = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(tmp_path)}
    assert subprocess.run([sys.executable, tmp_path / "run.py"], env=variables).returncode == -9
    assert not running(tag)


def import_this_file():
    """Before being confined, after which the tests cannot be read."""


@pytest.fixture(scope="module")
def confining():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOME_TOKEN", "secret")
        with Supervisor(import_this_file, confines=True) as supervisor:
            yield supervisor


@pytest.fixture
def confined(confining):
    with confining.start(serve) as child:
        yield lambda code: child.ask(code, Limit(60))


@pytest.mark.parametrize(
    "attempt",
    [
        "open({file!r}).read()",
        "open({file!r}, 'a')",
        "open({file!r} + '2', 'w')",
        "os.truncate({file!r}, 0)",
        "os.remove({file!r})",
        "os.listdir(os.path.dirname({file!r}))",
        "os.symlink({file!r}, 'link'); open('link').read()",
        "open({root!r} + '/notebooks/solutions/01_boards.ipynb').read()",
        "open({root!r} + '/ttt/__init__.py', 'a')",
        "open({root!r} + '/ttt/compiled/__pycache__/planted', 'w')",
        "os.listdir(parent.scratch.parents[1])",
        "open('/proc/{pid}/environ').read()",
        "open('/proc/{pid}/root' + {file!r}).read()",
    ],
)
def test_confined_code_cannot_reach_other_files(confined, attempt, tmp_path):
    (file := tmp_path / "secret").write_text("kept")
    code = attempt.format(file=str(file), root=str(ROOT), pid=os.getpid())
    assert confined(code) == "PermissionError"
    assert file.read_text() == "kept"


def test_it_cannot_change_a_files_permissions_or_see_a_variable(confined, tmp_path):
    (file := tmp_path / "secret").touch(0o600)
    assert confined(f"os.chmod({str(file)!r}, 0); os.utime({str(file)!r}, (0, 0))") is None
    assert file.stat().st_mode & 0o777 == 0o600 and file.stat().st_mtime > 0
    assert "SOME_TOKEN" not in confined(
        "reply = open('/proc/self/environ').read() + str(os.environ)"
    )


def test_it_can_do_everyday_things(confined):
    code = "import shutil, sqlite3, tempfile, scipy_is_not_needed"
    assert confined(code) == "ModuleNotFoundError"
    code = "import shutil, tempfile; tempfile.mkstemp(); open('a', 'w').write('1')\n"
    code += "shutil.copy2('a', 'b'); reply = subprocess.check_output(['cat', 'b'], text=True)"
    assert confined(code) == "1"


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
@pytest.mark.parametrize("family", ["AF_INET", "AF_UNIX"])
def test_it_cannot_reach_a_listener(confined, family, kind, tmp_path):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0) if family == "AF_INET" else str(tmp_path / "s"))
        if kind == "SOCK_STREAM":
            listener.listen()
        address = listener.getsockname()
        code = f"socket.socket(socket.{family}, socket.{kind}).connect({address!r})"
        exec(code)
        assert confined(code) == "PermissionError"
        if (family, kind) == ("AF_UNIX", "SOCK_DGRAM"):
            pair = "socket.socketpair(type=socket.SOCK_DGRAM)[0]"
            assert confined(f"{pair}.sendto(b'x', {address!r})") == "PermissionError"


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("for n in range(9): open(str(n), 'w').truncate(100_000_000)", "wrote over 500 MB"),
        ("for n in range(10_001): open(str(n), 'w')", "10,000 files"),
        ("for n in range(70): subprocess.Popen(['sleep', '60'])", "over 64 processes"),
    ],
)
def test_what_it_may_use_is_bounded(confined, code, words):
    with pytest.raises(ProcessDied, match=words):
        confined(f"{code}\ntime.sleep(30)")


def test_a_daemon_does_not_outlive_it(confining):
    tag = uuid.uuid4().hex
    with confining.start(serve) as child:
        daemon = f"os.setsid(); subprocess.Popen({sleeper(tag)}, start_new_session=True)"
        child.ask(f"if not os.fork(): {daemon}; os._exit(0)\nos.wait()", Limit(60))
        assert running(tag, tries=1)
    assert not running(tag) and not child.scratch.exists()


def test_its_reply_is_never_unpickled(confined, tmp_path):
    attack = f"cos\nmkdir\n(V{tmp_path / 'made'}\ntR.".encode()
    with pytest.raises(ProcessDied):
        confined(f"parent._replies.write({len(attack).to_bytes(8) + attack!r})")
    assert not (tmp_path / "made").exists()


def test_confinement_works_without_a_fork_server_too(monkeypatch, tmp_path):
    monkeypatch.setattr(parent_side, "CAN_FORK", False)
    with Supervisor(confines=True) as supervisor, supervisor.start(serve) as child:
        assert child.ask(f"os.listdir({str(tmp_path)!r})", Limit(60)) == "PermissionError"
        assert child.ask("reply = json.dumps(1)", Limit(60)) == json.dumps(1)


def test_a_folder_that_confined_code_could_read_is_refused():
    with pytest.raises(OSError, match="can read all of"):
        require_confinement(Path(sys.prefix, "lib", "course"))
