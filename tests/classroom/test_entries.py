"""Students' agents, as they really save them."""

import json
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ttt.classroom.entries import read_folder

RANDOM = "import random\n\ndef agent(state):\n    return random.choice(state.moves())\n"
READS_N, READS_T = "def agent(s):\n    return n", "def agent(s):\n    return T[0]"
FILL = "T = [0]\ndef fill():\n    T[0] = 7"
LEARNER = """class Learner:
    n = 0
    def train(self):
        self.n = 7
    def __call__(self, state):
        return self.n"""
NEVER = "raise SystemExit('this must not run')"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def read(folder, content, name="a.ipynb"):
    (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    entries, problems = read_folder(folder)
    return pickle.loads(pickle.dumps(entries["a"])) if entries else problems["a"]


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
        ["n = 7", READS_N, f"for agent in [n]:\n    print(agent)\n    {NEVER}"],
        ["n = 7", READS_N, f"def test():\n    agent(n)\n    {NEVER}\ntest()"],
        ["import ttt\nn = 7", READS_N, f"if ttt.check and n:\n    {NEVER}"],
        ["import os\nn = 7 + len(os.sep) - 1", READS_N, "os._exit(1)"],
        ["n = 7", "class C:\n    n = n", "def agent(s):\n    return C.n"],
        [LEARNER, "agent = Learner()", "agent.train()", f"agent(0)\nif agent(0):\n    {NEVER}"],
        [LEARNER, "Learner.n = 7", "agent = Learner()"],
        ["from math import *", "n = isqrt(49)", READS_N],
        ["n = 7", "from __future__ import annotations\ndef agent(s: Later):\n    return n"],
        ["m = 10\nn = (17\n    %m)", READS_N],
        ['n = len("""\nwhy?\n1""") + 0', READS_N],
        ["%time  n = 7\nprint?\r\n", READS_N],
        ["%%capture\nn = 7", "%%timeit\nn = 3", READS_N, "%%writefile old.py\nagent = None"],
    ],
)
def test_a_notebooks_agent_gets_what_it_needs_and_no_more(cells, tmp_path):
    assert read(tmp_path, notebook(*cells))(None) == 7


NOISE = ["! pip install x", "!{sys.executable} -V", "files = !ls", "%matplotlib inline", "len?", ""]


@given(st.lists(st.sampled_from(NOISE), min_size=3, max_size=3), st.sampled_from(["\n", "\r\n"]))
def test_shell_lines_and_magics_change_nothing(tmp_path_factory, noise, end):
    cells = [f"{a}\n{b}".replace("\n", end) for a, b in zip(noise, [FILL, "fill()", READS_T])]
    assert read(tmp_path_factory.mktemp("noisy"), notebook(*cells))(None) == 7


@pytest.mark.parametrize(
    ("content", "name", "why"),
    [
        (notebook("n = 1", "n = (7", READS_N), "a.ipynb", "code cell 2 has a syntax error"),
        (notebook("def agent(s:"), "a.ipynb", "code cell 1 has a syntax error"),
        (notebook("x = " + "-" * 10_000 + "1"), "a.ipynb", "it cannot be read (MemoryError)"),
        (notebook(READS_N)[:-5], "a.ipynb", "cut short"),
        ('{"worksheets": []}', "a.ipynb", "format 4"),
        (RANDOM.encode("utf-16"), "a.py", "UTF-8"),
        ("# coding: hex", "a.py", "UTF-8"),
    ],
    ids=range(7),
)
def test_a_bad_entry_is_reported_with_its_cause(content, name, why, tmp_path):
    reason = read(tmp_path, content, name)
    assert reason and why in reason


@given(
    st.integers(0, 120), st.binary(max_size=4), st.booleans(), st.sampled_from([".py", ".ipynb"])
)
def test_a_damaged_entry_is_kept_or_reported(tmp_path_factory, at, junk, cut, suffix):
    clean = (RANDOM if suffix == ".py" else notebook(RANDOM)).encode()
    folder = tmp_path_factory.mktemp("damaged")
    (folder / f"a{suffix}").write_bytes(clean[:at] + junk + (b"" if cut else clean[at:]))
    entries, problems = read_folder(folder)
    assert [*entries, *problems] == ["a"]
