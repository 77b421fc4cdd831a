import csv
import json
import os
import re
import signal
import subprocess
import sys
import time

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ttt
from tests.classroom.test_entries import RANDOM, notebook, write
from tests.helpers import ROOT
from ttt.__main__ import main
from ttt.supervisor import Supervisor
from ttt_classroom.tournament import journal, players, pool


def play(folder, out, *flags):
    terms = [*"--game othello --size 6 --games 2 --seconds 1 --out".split(), str(out)]
    assert main(["tournament", str(folder), *terms, *flags]) == 0
    with open(out / "standings.csv", encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def sheet(kind):
    return (ROOT / "notebooks" / kind / "08_othello.ipynb").read_bytes()


def test_a_class_with_every_kind_of_trouble(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(players, "STATEMENT_SECONDS", 2)
    sources = {
        "Zoë & co.py": "\ufeff# é\r\n" + RANDOM.replace("\n", "\r\n"),
        "=SUM(A1).PY": RANDOM,
        "raises.py": "def agent(state):\n    raise ValueError('<img src=x>')",
        "hangs.py": "while True: pass",
        "exits.py": "import os; os._exit(1)",
        "typo.py": "def agent(state:",
        "empty.py": "",
        "raises.txt": "not an entry, and no reason to drop raises.py",
        "cells.ipynb": notebook(
            "%pip install x\nT = {}\nT['at'] = 0",
            "state = 1 / 0",
            "def agent(state):\n    return state.moves()[T['at']]",
        ),
        "torn.ipynb": "{",
        "sheet.ipynb": sheet("solutions"),
        "untouched.ipynb": sheet("exercises"),
    }
    rows = play(write(tmp_path / "class", sources), out := tmp_path / "out")
    students = {name: row["forfeits"] for name, row in rows.items() if "baseline" not in name}
    assert students == {
        "Zoë & co": "0",
        "'=SUM(A1)": "0",
        "cells": "0",
        "sheet": "0",
        "raises": "16",
    }

    left_out, rest = (out / "standings.html").read_text(encoding="utf-8").split("<table", 1)
    for why in "ran for too long", "ended its process", "SyntaxError", "does not define":
        assert why in left_out
    assert all(why in left_out for why in ("not a .py", "not a notebook", "not been written"))
    assert (
        "Zoë &amp; co" in rest and "16 × raised ValueError: &lt;img" in rest and "<img" not in rest
    )
    assert "code cell 2, line 1 raised ZeroDivisionError" in rest
    assert capsys.readouterr().err.count("is left out") == 7


FIRST = "def agent(state):\n    print('thinking')\n    return state.moves()[0]\n"


def doing(statement):
    return FIRST.replace("print('thinking')", statement)


def test_no_entry_can_affect_another(tmp_path):
    with_helper = "import helper, random\n" + doing(
        "assert helper.NAME == '{}' and random.random() < 1"
    )
    sources = {
        "fine.py": "import time\n" + doing("print(); time.sleep(0.001)"),
        "one/agent.py": with_helper.format("one"),
        "one/helper.py": "NAME = 'one'",
        "two/agent.py": with_helper.format("two"),
        "two/helper.py": "NAME = 'two'",
        "closes.py": "import sys\n" + doing("sys.stdout.close()"),
        "patches.py": "import random, ttt\nrandom.random = ttt.Othello.play = None\n" + FIRST,
        "threads.py": "import threading\ndef spin():\n    while True: pass\n"
        "threading.Thread(target=spin).start()\n" + doing("pass"),
        "odd_move.py": "import numpy as np\n" + doing("return np.where(state.board == 0)"),
        "dies.py": "import os\n" + doing("os._exit(1)"),
    }
    rows = play(write(tmp_path / "class", sources), tmp_path / "out", "--no-baselines", "--size=4")
    assert {name for name, row in rows.items() if row["forfeits"] != "0"} == {"odd_move", "dies"}
    assert len(rows) == 8


@pytest.mark.parametrize("stalls", ["time.sleep(99)", "while True: pass", "10**10**9"])
def test_a_slow_move_forfeits_only_its_own_game(stalls, tmp_path):
    once = "import os, time\n" + doing(f"if state.player == 1:\n        {stalls}")
    folder = write(tmp_path / "class", {"slow.py": once, "fine.py": FIRST})
    rows = play(folder, tmp_path / "out", "--no-baselines", "--seconds=0.3")
    assert (rows["slow"]["forfeits"], rows["fine"]["forfeits"]) == ("1", "0")


def test_an_entry_cannot_borrow_stop_the_clock_or_reach_out(tmp_path, capsys):
    secret = tmp_path / "class/fine.py"
    slow = "time.sleep(0.6)"
    sources = {
        "fine.py": FIRST,
        "also/agent.py": FIRST,
        "borrows.py": "from fine import agent",
        "borrows_folder.py": "from also.agent import agent",
        "reads.py": f"exec(open({str(secret)!r}).read())",
        "pauses.py": "import time, ttt\n" + doing(f"with ttt.clock.paused(): {slow}"),
        "fakes.py": "import time, ttt\nttt.clock.now = lambda: 0\n" + doing(slow),
    }
    flags = "--no-baselines", "--size=4", "--seconds=0.3"
    rows = play(write(tmp_path / "class", sources), tmp_path / "out", *flags)
    assert set(rows) == {"fine", "also", "pauses", "fakes"}
    assert min(int(rows[name]["forfeits"]) for name in ("pauses", "fakes")) >= 4
    assert rows["fine"]["forfeits"] == "0" and "PermissionError" in capsys.readouterr().err
    assert "pauses forfeited: it took" in (tmp_path / "out/standings.html").read_text("utf-8")


def test_compiling_is_done_before_any_clock_runs(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "empty"))
    late = "ttt.Engine(None, depth=2) if (state.board == 0).sum() == 9 else ttt.Random()"
    own = "import numba\nfirst = numba.njit(lambda n: n - n)\n"
    sources = {
        "late.py": f"import ttt\ndef agent(state):\n    return ({late})(state)",
        "own.py": own + "def agent(state):\n    return state.moves()[first(1)]",
        "solves.py": "import ttt\nttt.load_network('tictactoe-random')\nagent = ttt.Perfect()",
    }
    flags = "--no-baselines", "--size=4", "--seconds=0.1", "--opening=2", "--games=4"
    for _ in range(2):  # the second time, from the journal
        rows = play(write(tmp_path / "class", sources), tmp_path / "out", *flags)
        assert {row["forfeits"] for row in rows.values()} == {"0"}
        assert [line for line in capsys.readouterr().out.splitlines() if "seen" in line] == [
            "late was seen to use Engine.",
            "solves was seen to use a shipped network while loading, the solver.",
        ]


def test_the_guides_own_game_with_dice_has_a_tournament(tmp_path):
    guide = (ROOT / "docs/own-game.md").read_text(encoding="utf-8")
    game = "\n".join(re.findall(r"```python\n(.*?)```", guide, re.DOTALL)[:2])
    write(tmp_path, {"dare.py": game, "class/stops.py": FIRST, "class/any.py": RANDOM})
    flags = "--game", f"{tmp_path / 'dare.py'}:Dare", "--out", str(tmp_path / "out")
    assert main(["tournament", str(tmp_path / "class"), *flags]) == 0
    page = (tmp_path / "out/standings.html").read_text("utf-8")
    assert "data-frames" in page and "openings of 0" in page and "Forfeits" not in page


def test_only_as_many_entries_stay_loaded_as_the_memory_allows(tmp_path, monkeypatch):
    folder = write(tmp_path / "class", {f"{name}.py": RANDOM for name in "abcde"})
    roomy = play(folder, tmp_path / "roomy", "--no-baselines")
    monkeypatch.setattr(pool, "MOST_BYTES", 0)
    start, others = Supervisor.start, []

    def counting(supervisor, *arguments):
        others.append(len(supervisor._children))
        return start(supervisor, *arguments)

    monkeypatch.setattr(Supervisor, "start", counting)
    assert play(folder, tmp_path / "tight", "--no-baselines", "--workers=1") == roomy
    assert max(others) == 1


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP", "SIGKILL"])
def test_stopping_the_command_leaves_nothing_behind(stop, tmp_path):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    busy = "import subprocess, sys, tempfile, time\ntempfile.mkstemp()\n"
    busy += "subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)'])\n"
    busy += doing("open('started', 'w'); time.sleep(20)")
    folder = write(tmp_path / "class", {"busy.py": busy, "fine.py": FIRST})
    arguments = ["tournament", folder, "--out", tmp_path / "out", "--seconds", "30"]
    command = psutil.Popen(
        [sys.executable, "-m", "ttt", *arguments],
        env=os.environ | {"TMPDIR": str(scratch)},
        cwd=ROOT,
        stdout=subprocess.DEVNULL,
    )
    while not list(scratch.rglob("started")) and command.poll() is None:
        time.sleep(0.05)
    descendants = command.children(recursive=True)
    command.send_signal(getattr(signal, stop))
    assert command.wait() == (-9 if stop == "SIGKILL" else 130) and len(descendants) >= 2
    for process in psutil.wait_procs(descendants, timeout=5)[1]:
        assert process.status() == psutil.STATUS_ZOMBIE  # dead, in a container that reaps none
    assert not list(scratch.iterdir())


def test_an_instructor_can_see_who_would_be_left_out_without_a_match(tmp_path, capsys):
    slow = "import time\n" + doing("time.sleep(0.1)")
    folder = write(tmp_path, {"a.py": slow, "b.py": slow, "c.py": "x = 1"})
    flags = "--check --no-baselines --games 100 --workers 1"
    assert main(["tournament", str(folder), *flags.split()]) == 0
    said = capsys.readouterr()
    assert "c is left out" in said.err and "2 entries would play" in said.out
    minutes = int(said.out.split("about ")[1].split()[0])
    assert minutes >= 100 * 60 * 0.1 / 60 and len(list(folder.iterdir())) == 3


def test_a_student_can_rehearse(tmp_path):
    files = {"good.ipynb": notebook("open('lost')", FIRST), "bad.py": doing("1 / 0"), "none.py": ""}
    folder, game = write(tmp_path, files), ttt.TicTacToe()
    good = ttt.rehearse(folder / "good.ipynb", game, games=2, seconds=1)
    assert "FileNotFoundError" in good.notes[0] and "forfeited no games" in repr(good)
    assert good.matches["random"].names[0] == "you" and len(good.matches["random"].games) == 2

    bad = ttt.rehearse(folder / "bad.py", game, games=2, seconds=1)
    assert all(match.score == 0 for match in bad.matches.values())
    assert f"forfeited {2 * len(bad.matches)}, as your agent raised ZeroDivision" in repr(bad)
    with pytest.raises(ValueError, match="would be left out: it does not define"):
        ttt.rehearse(folder / "none.py", game)


def test_a_rerun_plays_only_what_is_missing_or_changed(tmp_path, capsys):
    (folder := tmp_path / "class").mkdir()
    for name in "abcd":
        (folder / f"{name}.py").write_text(RANDOM)
    whole = play(folder, out := tmp_path / "out", "--no-baselines")
    journal = out / "matches.jsonl"
    journal.write_text("\n".join(journal.read_text().split("\n")[:5])[:-9])  # as a kill leaves it
    assert play(folder, out, "--no-baselines") == whole
    assert "3 matches to play, 3 done" in capsys.readouterr().out
    (folder / "a.py").write_text(RANDOM + "# second try")
    play(folder, out, "--no-baselines")
    assert "3 matches to play, 3 done" in capsys.readouterr().out


def test_a_cluster_plays_the_same_games_without_seeing_the_submissions(tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    with_files = "from helper import random\nopen('n.txt')\n" + RANDOM.split("\n", 1)[1]
    sources = {"a/agent.py": with_files, "a/helper.py": "import random", "a/n.txt": ""}
    write(tmp_path / "class", sources | {"b.ipynb": notebook(RANDOM), "c.py": RANDOM})
    escapes = f"os.listdir({str(tmp_path)!r}) and os._exit(1)"  # which it can do only if unconfined
    careful = f"import os\ndef agent(state):\n    try: {escapes}\n    except OSError: pass\n"
    write(tmp_path, {"class/d.py": f"{careful}    return state.moves()[0]"})
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        monkeypatch.chdir(tmp_path)  # only here does the relative path lead anywhere
        here = play("class", tmp_path / "here", "--no-baselines")
        assert not any(cluster.get_client().run(os.path.exists, "class").values())
        flags = "--no-baselines", "--scheduler", cluster.scheduler_address
        assert play("class", tmp_path / "there", *flags) == here
    assert all(row["forfeits"] == "0" for row in here.values())


@given(st.integers(0, 10_000), st.integers(0, 7))
def test_a_damaged_journal_line_is_never_believed(tmp_path_factory, at, bit):
    line = {"format": 1, "key": "12", "names": ["a", "b"], "games": [[1.0, None], [0.5, "why"]]}
    data = bytearray(json.dumps(line | {"check": journal._checksum(line)}).encode())
    (path := tmp_path_factory.mktemp("journal") / "matches.jsonl").write_bytes(data)
    clean = journal.read_journal(path)
    data[at % len(data)] ^= 1 << bit
    path.write_bytes(data)
    assert clean == {"12": ([(1.0, (), None), (0.5, (), "why")], [], {})}
    assert journal.read_journal(path) in ({}, clean)
