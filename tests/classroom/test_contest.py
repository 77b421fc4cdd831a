import csv
import json
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classroom.test_entries import RANDOM, notebook
from tests.helpers import ROOT
from ttt.__main__ import main
from ttt.classroom import contest, journal


def play(folder, out, *flags):
    terms = [*"--game othello --size 6 --games 2 --seconds 1 --out".split(), str(out)]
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
    shutil.copy(ROOT / "notebooks/solutions/08_othello.ipynb", folder / "sheet.ipynb")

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


@given(st.integers(0, 10_000), st.integers(0, 7))
def test_a_damaged_journal_line_is_never_believed(tmp_path_factory, at, bit):
    line = {"format": 1, "key": "12", "names": ["a", "b"], "games": [[1.0, None], [0.5, "why"]]}
    data = bytearray(json.dumps(line | {"check": journal._checksum(line)}).encode())
    (path := tmp_path_factory.mktemp("journal") / "matches.jsonl").write_bytes(data)
    clean = journal.read_journal(path)
    data[at % len(data)] ^= 1 << bit
    path.write_bytes(data)
    assert clean == {"12": [(1.0, (), None), (0.5, (), "why")]}
    assert journal.read_journal(path) in ({}, clean)
