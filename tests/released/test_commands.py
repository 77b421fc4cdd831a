"""The flags and opponents that the release's `--help` listed."""

import csv
import io
from pathlib import Path

import pytest

import ttt
from ttt.__main__ import main

RELEASE = Path(__file__).parent / "9345cae"
FOR_TICTACTOE = (
    "random monte-carlo minimax alphabeta minimax-limited alphabeta-limited special mcts network "
    "selfplay"
)
FOR_OTHELLO = "greedy selfplay-beginner selfplay-casual selfplay-strong selfplay engine"


@pytest.fixture
def play(monkeypatch, capsys):
    def play(*flags, typed=""):
        monkeypatch.setattr("sys.stdin", io.StringIO(typed))
        assert main(["play", *flags]) == 0
        return capsys.readouterr().out

    return play


@pytest.mark.parametrize(
    ("game", "opponent"),
    [("tictactoe", name) for name in FOR_TICTACTOE.split()]
    + [("othello", name) for name in FOR_OTHELLO.split()],
)
def test_each_opponent_moves(game, opponent, play):
    assert " played " in play("--game", game, "--side", "o", "--opponent", opponent)


def test_the_flags_of_play(play):
    rules = "--size 4 --k 3 --reverse --first o --opponent person".split()
    assert "X wins" in play(*rules, typed="a1\nd4\nb1\nd2\nc1\n")
    for side, agent_starts in {"x": False, "black": False, "o": True, "white": True}.items():
        assert (" played " in play("--side", side, "--opponent", "random")) == agent_starts
    assert " played " in play("--side", "o", "--opponent", str(RELEASE / "one-hot.npz"))

    def boards(seed):
        said = play(*"--game isolation --x random --o random --seed".split(), seed)
        return [line for line in said.splitlines() if " played " not in line]

    assert boards("1") == boards("1") != boards("2")


def test_the_flags_of_train(tmp_path, capsys):
    assert main(["train", "tictactoe-random", "--out", str(tmp_path), "--seed", "1"]) == 0
    assert ttt.load_network(tmp_path / "tictactoe-random.npz").encoding == "one-hot"
    for name in ("tictactoe-selfplay", "othello-selfplay", "phased"):  # too slow to run here
        with pytest.raises(SystemExit, match="0"):
            main(["train", name, "--help"])


def test_the_flags_of_tournament(tmp_path):
    distributed = pytest.importorskip("distributed")

    def standings(out, *more):
        flags = "--game tictactoe --size 4 --k 3 --reverse --games 2 --seconds 1 --opening 1"
        flags += " --seed 3 --no-baselines"
        folders = [str(RELEASE / "submissions"), "--out", str(out)]
        assert main(["tournament", *folders, *flags.split(), *more]) == 0
        assert (out / "standings.html").exists()
        with open(out / "standings.csv", encoding="utf-8-sig") as file:
            return list(csv.DictReader(file))

    here = standings(tmp_path / "here", "--workers", "2")
    assert sorted(row["name"] for row in here) == ["faulty", "first", "searcher"]
    with distributed.LocalCluster(n_workers=1, host="127.0.0.1", dashboard_address=None) as cluster:
        assert standings(tmp_path / "there", "--scheduler", cluster.scheduler_address) == here


def test_a_game_from_a_file_and_a_check_of_the_entries(play, tmp_path, capsys):
    (tmp_path / "wide.py").write_text("import ttt\ndef Wide():\n    return ttt.TicTacToe(4, 3)\n")
    game = "--game", f"{tmp_path / 'wide.py'}:Wide"
    assert " played " in play(*game, "--side", "o", "--opponent", "random")
    assert main(["tournament", str(RELEASE / "submissions"), *game, "--check"]) == 0
    assert "3 entries would play" in capsys.readouterr().out
