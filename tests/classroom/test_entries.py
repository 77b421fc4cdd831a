"""Students' agents, as they really save them."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import ttt
from ttt_classroom import submissions
from ttt_classroom.platforms import downloads
from ttt_classroom.tournament import players
from ttt_classroom.tournament.entries import find_entries
from ttt_classroom.tournament.pool import open_pool

RANDOM = "import random\n\ndef agent(state):\n    return random.choice(state.moves())\n"
READS_N, READS_T = "def agent(s):\n    return n", "def agent(s):\n    return T[0]"
FILL = "T = [0]\ndef fill():\n    T[0] = 7"
LEARNER = """class Learner:
    n = 0
    def train(self):
        self.n = 7
    def __call__(self, state):
        return self.n"""
FAILS = "raise SystemExit('an experiment that goes wrong')"


def read_folder(folder):
    with downloads.opened(folder) as download:
        return find_entries(download)[:2]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def zipped(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def write(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


class Pick(ttt.State):
    """A game in which any small number is a move, so that an agent can tell us one."""

    player = ttt.X

    def __init__(self, winner=None):
        self._winner = winner

    @property
    def winner(self):
        return self._winner

    def moves(self):
        return [] if self.over else list(range(10))

    def play(self, move):
        return Pick(ttt.DRAW)


def load(folder, contents):
    """The number that the entry called "a" picks, and the notes from its loading."""
    entries, problems = read_folder(write(folder, contents))
    assert not problems and list(entries) == ["a"]

    def ask(name, lent):
        [player] = lent
        player.load()
        return player.move(Pick(), 0, 10, is_trial=True).move, player.notes

    with open_pool(lambda name: entries[name].program(), Pick(), 1, confines=True) as pool:
        [answer] = pool.each(["a"], lambda name: [name], ask)
    return answer


@pytest.mark.parametrize(
    "cells",
    [
        [FILL, "fill()", READS_T],
        [FILL, "for _ in range(3):\n    fill()", READS_T],
        [FILL, "def train():\n    fill()", READS_T, "history = train()"],
        [FILL, 'if __name__ == "__main__":\n    print(fill())', READS_T],
        ["T = []", "def fill(t):\n    t.append(7)", "fill(t=T)", READS_T],
        ["T = [0]", "row = T", "row[0] = 7", READS_T],
        ["import heapq\nT = [0]", "heapq.heapreplace(T, 7)", "display(T, missing)", READS_T],
        ["def learn():\n    global n\n    n = 7", "learn()", READS_N],
        ["n = 6", "def agent(s):\n    global n\n    n += 1\n    return n"],
        ["n = 7", READS_N, f"for agent in [n]:\n    print(agent)\n    {FAILS}"],
        ["n = 7", READS_N, f"def test():\n    agent(n)\n    {FAILS}\ntest()"],
        ["import ttt\nn = 7", READS_N, f"if ttt.check and n:\n    {FAILS}"],
        ["import os\nn = 7 + len(os.sep) - 1", READS_N, "os._exit(1)"],
        ["n = 7", "class C:\n    n = n", "def agent(s):\n    return C.n"],
        [LEARNER, "agent = Learner()", "agent.train()", f"agent(0)\nif agent(0):\n    {FAILS}"],
        [LEARNER, "Learner.n = 7", "agent = Learner()"],
        ["from math import *", "n = isqrt(49)", READS_N],
        ["n = 7", "from __future__ import annotations\ndef agent(s: Later):\n    return n"],
        ["m = 10\nn = (17\n    %m)", READS_N],
        ['n = len("""\nwhy?\n1""") + 0', READS_N],
        ["%time  n = 7\nprint?\r\n", READS_N],
        [
            "import ttt\nn = 0",
            "for w in [7]:\n    if ttt.match(ttt.TicTacToe(), ttt.Random(), ttt.Random(), 2):\n"
            "        n = w",
            READS_N,
        ],
        [
            "def agent(s): return s.moves(0",
            "n = 7",
            "# the same loop as agent\ndef flips(",
            READS_N,
        ],
        ["from google.colab import drive\nn = 7", "input()", READS_N],
        ["%%writefile mine.py\nn = 7", "from mine import n", READS_N],
        [
            "import ttt\nn = 7",
            READS_N,
            "ttt.play(ttt.Othello(), 'human', agent)\nttt.rehearse('a.ipynb')",
        ],
        ["%%capture\nn = 7", "%%timeit\nn = 3", READS_N, "%%writefile old.py\nagent = None"],
    ],
)
def test_the_agent_that_plays_is_the_one_that_the_notebook_leaves(cells, tmp_path):
    assert load(tmp_path, {"a.ipynb": notebook(*cells)})[0] == 7


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_shell_lines_and_magics_change_nothing(tmp_path, end):
    noise = "! pip install x\n!{sys.executable} -V\nfiles = !ls\n%matplotlib inline\nlen?"
    cells = [f"{noise}\n{cell}".replace("\n", end) for cell in [FILL, "fill()", READS_T]]
    assert load(tmp_path, {"a.ipynb": notebook(*cells)}) == (7, [])


def test_whatever_fails_or_is_cut_short_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr(players, "STATEMENT_SECONDS", 1)
    cells = ["n = 7\nopen('lost.txt')", "while True:\n    pass", "import os\nos._exit(1)", READS_N]
    number, notes = load(tmp_path, {"a.ipynb": notebook(*cells)})
    assert number == 7 and len(notes) == 3
    assert notes[0].startswith("code cell 1, line 2 raised FileNotFoundError")
    assert notes[1].startswith("code cell 2, line 1 was cut short")
    assert notes[2].startswith("code cell 3, line 2 ended its process")


USES_FILES = "from helper import pick\nn = int(open('n.txt').read())\nagent = lambda s: pick(n)"
PARTS = {"mine.py": USES_FILES, "helper.py": "def pick(n):\n    return n", "n.txt": "7"}
SEVEN = "n = 7\n" + READS_N


@pytest.mark.parametrize(
    "contents",
    [
        {f"a/{name}": text for name, text in PARTS.items()},
        {"a.ZIP": zipped(PARTS)},
        {
            "a.zip": zipped(
                {f"work\\{n}": t for n, t in PARTS.items()} | {"__MACOSX/._mine.py": SEVEN}
            )
        },
        {"a_1001_assignsubmission_file/work.zip": zipped(PARTS), ".DS_Store": ""},
        {"a.py": USES_FILES, "helper.py": PARTS["helper.py"], "n.txt": "7"},
        {
            "a.py": "from lib.h import n\nopen('data/n')\n" + READS_N,
            "lib/h.py": "n = 7",
            "data/n": "",
        },
        {"a/agent.py": SEVEN, "a/draft.py": RANDOM, "a/old/agent.py": RANDOM},
        {"a/main.py": "from bot.core import agent", "a/bot/core.py": SEVEN},
        {"a/hw.ipynb": notebook(SEVEN), "a/hw (1).ipynb": notebook(SEVEN)},
        {
            "a.py": LEARNER
            + "\nimport pickle\nagent = pickle.loads(b'(i__main__\\nLearner\\n.')\nagent.train()"
        },
        {"a/work.ipynb": notebook(SEVEN), "a/work.py": RANDOM, "a/.ipynb_checkpoints/w.ipynb": "{"},
        {"a.py": "get_ipython().run_line_magic('matplotlib', 'inline')\n" + SEVEN},
        {"a.py": SEVEN + "\nif __name__ == '__main__':\n    n = 3"},
    ],
    ids=range(13),
)
def test_entries_come_as_platforms_deliver_them(contents, tmp_path):
    assert load(tmp_path, contents) == (7, [])


ATTEMPT = "Sheet_08_{}_attempt_2027-01-{}-09-30-00"
ANN, BOB = "Ann Lee_11_assignsubmission_", "Bob_12_assignsubmission_"
DOWNLOADS = {
    "Moodle, in folders": {
        **{f"{ANN}file/{name}": text for name, text in PARTS.items()},
        f"{ANN}onlinetext/onlinetext.html": "<p>Attached.</p>",
        f"{BOB}file_/agent.py": RANDOM,
    },
    "Moodle, flat": {
        **{f"{ANN}file_{name}": text for name, text in PARTS.items()},
        f"{BOB}file_agent.py": RANDOM,
    },
    "Canvas": {
        "Ann Lee_LATE_11_901_mine-2.py": USES_FILES,
        "Ann Lee_LATE_11_902_helper-2.py": PARTS["helper.py"],
        "Ann Lee_LATE_11_903_n-1.txt": "7",
        "Ann Lee_11_800_helper.py": "an earlier attempt",
        "Bob_12_904_my_work.py": RANDOM,
        "Bob_12_905_My Work.ipynb": notebook(RANDOM),
    },
    "Blackboard": {
        ATTEMPT.format("a_lee", 10) + ".txt": "Name: Ann Lee (a_lee)\r\n\r\nFiles:\r\n"
        "\tOriginal filename: n.txt\r\n\tFilename: mangled.txt\r\n",
        ATTEMPT.format("a_lee", 10) + "_mine.py": USES_FILES,
        ATTEMPT.format("a_lee", 10) + "_helper.py": PARTS["helper.py"],
        "mangled.txt": "7",
        ATTEMPT.format("a_lee", "09") + "_agent.py": "an earlier attempt",
        ATTEMPT.format("b_lee", 10) + ".txt": "Name: Bob (b_lee)\n",
        ATTEMPT.format("b_lee", 10) + "_agent.py": RANDOM,
        ATTEMPT.format("b_lee", 11) + ".txt": "Name: Bob (b_lee)\nComments:\nNo file this time.",
    },
}


@pytest.mark.parametrize("form", ["folder", "zip", "zipped folder"])
@pytest.mark.parametrize("layout", DOWNLOADS)
def test_each_student_in_a_download_is_one_entry_with_their_own_files(layout, form, tmp_path):
    prefix = "class/" * (form == "zipped folder")
    members = {prefix + name: text for name, text in DOWNLOADS[layout].items()}
    path = write(tmp_path, members if form == "folder" else {"all.zip": zipped(members)})
    with downloads.opened(path if form == "folder" else path / "all.zip") as download:
        entries, problems, _ = find_entries(download)
        assert not problems and list(entries) == ["Ann Lee", "Bob"]
        assert entries["Ann Lee"].program().files == {n: t.encode() for n, t in PARTS.items()}


def test_namesakes_play_apart_and_show_no_id(tmp_path):
    names = "lee_11_901_a.py", "lee_LATE_12_902_a.py", "anon_Qx7_903_a.py", "LATE_anon_12_904_a.py"
    files = dict.fromkeys(names, "open('w-200.txt')\n" + RANDOM) | {"lee_11_905_w-200.txt": ""}
    entries, problems = read_folder(write(tmp_path, files))
    assert not problems and list(entries) == ["lee", "lee (2)", "anonymous", "anonymous (2)"]
    assert set(entries["lee"].program().files) == {"a.py", "w-200.txt"}
    with downloads.opened(tmp_path) as download:
        assert find_entries(download)[2]["lee (2)"] == "12"


def test_no_entry_vanishes_into_another_or_plays_twice(tmp_path):
    files = {"a.py": f"kind = 'max', 'min'\n{RANDOM}", "a.ipynb": notebook(RANDOM)}
    files |= {"b.py": f"kind = 'max', 'min'\n{RANDOM}", "max/mine.py": RANDOM, "min/x.py": "n = 1"}
    entries, problems = read_folder(write(tmp_path, files))
    assert {name: each.main for name, each in entries.items()} == {
        "a": "a.ipynb",
        "b": "b.py",
        "max": "mine.py",
    }
    assert list(problems) == ["min"] and list(entries["b"].paths) == ["b.py"]


@pytest.mark.parametrize("folder", ["a/", ""])
def test_a_changed_data_file_changes_the_entry(folder, tmp_path):
    def digest(number):
        contents = {f"{folder}a.py": "open('n.txt')\n" + RANDOM, f"{folder}n.txt": number}
        return read_folder(write(tmp_path, contents))[0]["a"].digest

    assert digest("1") == digest("1") != digest("2")


@pytest.mark.parametrize(
    ("contents", "why"),
    [
        ({"a.ipynb": notebook(READS_N)[:-5]}, "cut short"),
        ({"a.ipynb": '{"worksheets": []}'}, "format 4"),
        ({"a.py": RANDOM.encode("utf-16")}, "UTF-8"),
        ({"a.py": "# coding: hex"}, "UTF-8"),
        ({"a.zip": zipped({"agent.py": RANDOM, "../b.py": ""})}, "outside its folder"),
        ({"a.zip": zipped({"agent.py": RANDOM, "/b.py": ""})}, "outside its folder"),
        ({"a.zip": zipped({"agent.py": RANDOM, "..\\b.py": ""})}, "outside its folder"),
        ({"a.zip": zipped({"agent.py": RANDOM, "big": bytes(1_100_000)})}, "over the limit"),
        ({"a.zip": zipped({"agent.py": RANDOM, "n" * 300: ""})}, "cannot be saved"),
        ({"a.zip": zipped({"agent.py": RANDOM, "data": "", "data/a": ""})}, "cannot be saved"),
        ({"a.zip": "not a zip"}, "not a zip"),
        ({"a/one.py": RANDOM, "a/two.py": SEVEN}, "one.py and two.py each define"),
        ({"a/helper.py": "n = 1"}, "none of its files"),
        ({"a/report.pdf": ""}, "no .py file or notebook"),
    ],
    ids=range(14),
)
def test_a_bad_entry_is_reported_with_its_cause(contents, why, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MEGABYTES", 1)
    entries, problems = read_folder(write(tmp_path, contents))
    assert not entries and why in problems["a"]


CLEAN = {
    ".py": RANDOM.encode(),
    ".ipynb": notebook(RANDOM).encode(),
    ".zip": zipped({"agent.py": RANDOM}),
}


@given(st.integers(0, 180), st.binary(max_size=4), st.booleans(), st.sampled_from(list(CLEAN)))
def test_a_damaged_entry_is_kept_or_reported(tmp_path_factory, at, junk, cut, suffix):
    data = CLEAN[suffix][:at] + junk + (b"" if cut else CLEAN[suffix][at:])
    entries, problems = read_folder(write(tmp_path_factory.mktemp("damaged"), {f"a{suffix}": data}))
    assert [*entries, *problems] == ["a"]
