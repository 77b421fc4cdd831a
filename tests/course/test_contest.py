import csv
import json
import pickle
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import ROOT
from ttt.__main__ import main
from ttt.course import contest
from ttt.course.entries import read_folder

RANDOM = "import random\n\ndef agent(state):\n    return random.choice(state.moves())\n"


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def play(folder, out, *flags):
    terms = [
        "--game",
        "othello",
        "--size",
        "6",
        "--games",
        "2",
        "--seconds",
        "1",
        "--out",
        str(out),
    ]
    assert main(["tournament", str(folder), *terms, *flags]) == 0
    with open(out / "standings.csv", encoding="utf-8-sig") as file:
        return {row["name"]: row for row in csv.DictReader(file)}


def test_a_class_with_every_kind_of_trouble(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(contest, "LOADING_SECONDS", 4)
    (folder := tmp_path / "class").mkdir()
    sources = {
        "Zoë & co.py": "\ufeff# é\r\n" + RANDOM.replace("\n", "\r\n"),
        "=SUM(A1).PY": RANDOM,
        "raises.py": "def agent(state):\n    raise ValueError('<script>')",
        "hangs.py": "while True: pass",
        "exits.py": "import os; os._exit(1)",
        "typo.py": "def agent(state:",
        "empty.py": "",
        "raises.txt": "not an entry, and no reason to drop raises.py",
        "cells.ipynb": notebook(
            "%pip install x\nT = {}\nT['at'] = 0",
            "state = 1 / 0",
            "def agent(state):\n    return state.moves()[T['at']]",
            "oops(",
        ),
        "torn.ipynb": "{",
    }
    for name, text in sources.items():
        (folder / name).write_bytes(text.encode())
    shutil.copy(ROOT / "notebooks/solutions/07_othello.ipynb", folder / "sheet.ipynb")

    rows = play(folder, out := tmp_path / "out")
    students = {name: row["forfeits"] for name, row in rows.items() if "baseline" not in name}
    assert students == {
        "Zoë & co": "0",
        "'=SUM(A1)": "0",
        "cells": "0",
        "sheet": "0",
        "raises": "16",
    }
    page = (out / "standings.html").read_text(encoding="utf-8")
    assert "Zoë &amp; co" in page and "ValueError: &lt;script&gt;" in page and "<script" not in page
    for why in (
        "gave no answer",
        "ended its process",
        "SyntaxError",
        "does not define",
        "not a .py",
        "not a notebook",
    ):
        assert why in page
    assert capsys.readouterr().err.count("is left out") == 6


@pytest.mark.parametrize(
    "cells",
    [
        ["T = {}", "def fill():\n    T[0] = 7", "fill()", "def agent(s):\n    return T[0]"],
        ["T = []", "def fill(t):\n    t.append(7)", "fill(T)", "def agent(s):\n    return T[0]"],
        ["n = 7", "def agent(s):\n    return n", "for agent in [1 / 0]:\n    print(agent)"],
        [
            "%time n = 7\nprint?",
            "def agent(s):\n    return n",
            "def test(a):\n    1 / 0\ntest(agent)",
        ],
        ["n = 7", "from __future__ import annotations\ndef agent(s: Later):\n    return n"],
    ],
)
def test_a_notebooks_agent_gets_what_it_needs_and_no_more(cells, tmp_path):
    (tmp_path / "a.ipynb").write_text(notebook(*cells))
    assert pickle.loads(pickle.dumps(read_folder(tmp_path)[0]["a"]))(None) == 7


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

    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        flags = "--no-baselines", "--scheduler", cluster.scheduler_address
        assert play(folder, tmp_path / "dask", *flags) == whole


@given(
    st.integers(0, 120), st.binary(max_size=4), st.booleans(), st.sampled_from([".py", ".ipynb"])
)
def test_a_damaged_entry_is_kept_or_reported(tmp_path_factory, at, junk, cut, suffix):
    clean = (RANDOM if suffix == ".py" else notebook(RANDOM)).encode()
    folder = tmp_path_factory.mktemp("damaged")
    (folder / f"a{suffix}").write_bytes(clean[:at] + junk + (b"" if cut else clean[at:]))
    entries, problems = read_folder(folder)
    assert [*entries, *problems] == ["a"]
