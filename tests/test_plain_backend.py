"""The library with neither Numba nor psutil, as in a browser. Each run is a fresh process."""

import subprocess
import sys
import time

import pytest

import ttt
from tests.helpers import ROOT, random_states, value
from ttt.__main__ import main
from ttt.playing import opponents

BLOCKED = "import sys; sys.modules.update(numba=None, llvmlite=None, psutil=None)"
OTHELLO = ttt.Othello()


def every_opponent_plays_every_game():
    opponents.SECONDS = 0.02
    for start in ttt.TicTacToe(), ttt.TicTacToe(4), ttt.Isolation(5), OTHELLO:
        for name in opponents.offered(start)[1:]:
            board = ttt.play(
                start, opponents.opponent_for(opponents.feasible(name, start)[0], start)
            )
            assert len(board.game.moves) == 1, board.message


def the_solver_and_the_engine_are_exact():
    assert ttt.solve(ttt.Othello(4))[0] == -10 and ttt.solve(ttt.TicTacToe(4, 3))[0] == 1
    assert ttt.solve(ttt.TicTacToe(4))[0] == 0 and ttt.solve(ttt.TicTacToe(4, 3, True))[0] == -1
    assert not ttt.audit(ttt.TicTacToe(), ttt.Engine(None)).blunders
    for state in random_states(ttt.Isolation(4), 3)[2:]:
        assert ttt.solve(state)[0] == value(state)
    found = ttt.Engine(None, depth=12).search(ttt.Othello(4))
    assert (found.value, found.depth) == (-10, 12)
    with pytest.raises(TimeoutError):
        ttt.solve(OTHELLO, seconds=0.05)
    assert ttt.match(OTHELLO, ttt.Engine(None, depth=2), ttt.Greedy(), 6, 4, seed=1).score == 1


def a_review_finds_the_mistakes():
    game = ttt.replay(OTHELLO, "e6f4e3f6g5d6e7f5c5")  # in which White is wiped out
    report = ttt.review(game)
    assert report.values[-2:] == [1, 1] and report.mistakes[0].ply % 2 == 1
    assert "<img" in report._repr_html_()


def games_and_matches_are_played_here():
    games = ttt.simulate(ttt.TicTacToe(), 3000, seed=1, threads=2)
    assert (games.winners == ttt.X).mean() == pytest.approx(737 / 1260, abs=0.04)
    with pytest.raises(ValueError, match="would not fit in memory"):
        ttt.simulate(OTHELLO, 10**9)

    faults = {
        "raised ZeroDivisionError": lambda state: 1 / 0,
        "made an illegal move": lambda state: "a1",
        "took": lambda state: time.sleep(0.4),
    }
    for reason, agent in faults.items():
        result = ttt.match(OTHELLO, agent, ttt.Random(), 2, seconds=0.2, workers=2)
        assert result.score == 0 and all(reason in each.reason for each in result.forfeits)
    assert main(["compile"]) == 0


@pytest.mark.parametrize(
    "check",
    [
        every_opponent_plays_every_game,
        the_solver_and_the_engine_are_exact,
        a_review_finds_the_mistakes,
        games_and_matches_are_played_here,
    ],
)
def test_without_numba_or_psutil(check):
    code = f"{BLOCKED}; import {__name__} as tests; tests.{check.__name__}()"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
