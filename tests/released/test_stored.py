"""What the release shipped and saved, opened by today's library."""

import csv
import json
import shutil
from pathlib import Path

import nbformat
import numpy as np
import pytest

import ttt
from ttt.__main__ import main

RELEASE = Path(__file__).parent / "9345cae"


@pytest.mark.parametrize(
    ("commit", "number"),
    [*(("9345cae", n) for n in range(1, 11)), *(("2a41d34", n) for n in range(1, 15))],
)
def test_a_released_solution_sheet_passes(commit, number, capfd):
    [path] = RELEASE.parent.glob(f"{commit}/sheets/{number:02}_*.ipynb")
    names = {"__name__": __name__}
    for cell in nbformat.read(path, as_version=4).cells:
        if cell.cell_type == "code":
            exec(cell.source, names)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("encoding", ["digits", "one-hot", "planes"])
def test_a_released_network_gives_the_answers_that_it_gave(encoding):
    saved = json.loads((RELEASE / "networks.json").read_text())[encoding]
    network = ttt.load_network(RELEASE / f"{encoding}.npz")
    assert (network.encoding, network.rule) == (encoding, saved["rule"])
    assert network.game == eval(saved["game"], vars(ttt))

    states = [network.game]
    for move in saved["moves"].split():
        states.append(states[-1].play(move))
    assert network.predict(states) == pytest.approx(np.array(saved["outputs"]), abs=1e-5)
    for state, scores in zip(states, saved["scores"]):
        assert list(network.scores(state).values()) == pytest.approx(scores, abs=1e-5)


def test_a_released_network_can_be_trained_further():
    network = ttt.load_network(RELEASE / "planes.npz")
    further = ttt.self_play(network.game, rounds=1, games=20, network=network, opponents={})
    assert 0 < abs(further.predict([network.game]) - network.predict([network.game])).max() < 0.5


@pytest.mark.parametrize("game", ["othello", "isolation", "tictactoe"])
def test_a_released_journal_leaves_nothing_to_play(game, tmp_path, capsys):
    shutil.copy(RELEASE / game / "matches.jsonl", tmp_path)
    flags = (RELEASE / game / "flags.txt").read_text().split()
    assert main(["tournament", str(RELEASE / "submissions"), "--out", str(tmp_path), *flags]) == 0
    assert ": 0 matches to play" in capsys.readouterr().out
    journal = "matches.jsonl"
    assert (tmp_path / journal).read_bytes() == (RELEASE / game / journal).read_bytes()
    assert standings_in(tmp_path) == standings_in(RELEASE / game)


def standings_in(folder):
    """All but the ends of the intervals, which the release made too wide."""
    with open(folder / "standings.csv", encoding="utf-8-sig") as file:
        return [row | {"low": "", "high": ""} for row in csv.DictReader(file)]
