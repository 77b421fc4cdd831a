import random

import numpy as np
import pytest

import ttt
from tests.core.trees import expected_result, true_scores
from tests.own_games import Generated, Mancala, Nim, Pig
from ttt.arena.reviewing import reviews


@pytest.mark.parametrize(
    "start",
    [ttt.TicTacToe(), ttt.TicTacToe(reverse=True), ttt.Isolation(4).play("a1"), ttt.Othello(4)]
    + [Mancala(), Nim(), Generated(1), Generated(2, dice=True), Generated(3, dice=True)],
    ids=lambda start: type(start).__name__,
)
def test_where_the_solver_reaches_a_review_is_the_truth(start):
    for game in ttt.simulate(start, 4, seed=1):
        report = ttt.review(game)
        truth = [expected_result(state, ttt.X) for state in game.states]
        assert report.values == pytest.approx(truth) and all(report.exact)
        losses = {
            ply: expected_result(state, state.player) - true_scores(state)[move]
            for ply, (state, move) in enumerate(zip(game.states, game.moves))
            if state.player != ttt.CHANCE
        }
        found = {mistake.ply: mistake.loss for mistake in report.mistakes}
        assert found == pytest.approx({ply: loss for ply, loss in losses.items() if loss > 1e-9})
        assert np.all(np.diff(list(found.values())) < 1e-9)
        for mistake in report.mistakes:
            state = game.states[mistake.ply]
            assert mistake.exact and mistake.played == game.moves[mistake.ply]
            assert true_scores(state)[mistake.best] == expected_result(state, state.player)
            end = report.line_of(mistake).states[-1]
            assert expected_result(end, ttt.X) == pytest.approx(truth[mistake.ply + 1])
        assert "is exact" in str(report) and "estimate" not in str(report)


def test_a_review_in_words_and_pictures():
    report = ttt.review(ttt.replay(ttt.TicTacToe(), "a1 b2 b1 a2 c3"))
    assert "Move 4: O played a2, which turned a draw into a loss. c1 was better." in str(report)
    assert "Move 5: X played c3, which turned a win into a loss. " in str(report).splitlines()[3]
    assert "The answer to c3 is c2, and O wins." in str(report)
    assert report._repr_html_().count("<img") == 3


@pytest.fixture
def no_solver(monkeypatch):
    monkeypatch.setattr(reviews.Solver, "verdict", lambda self, state, seconds: None)
    monkeypatch.setattr(reviews, "LONGEST_THOUGHT", 0.05)


@pytest.mark.parametrize("agent", [None, ttt.AlphaBeta(4), ttt.MCTS(2000), ttt.Perfect()], ids=repr)
def test_estimates_find_a_plain_blunder_and_say_that_they_are_estimates(agent, no_solver):
    game = ttt.replay(ttt.TicTacToe(4), "a1 a2 b1 b2 c1 d4 d1")
    report = ttt.review(game, agent)
    worst = report.mistakes[0]
    assert (worst.ply, worst.best, worst.exact, worst.line) == (5, (0, 3), False, ((0, 3),))
    assert report.values[-2:] == [1, 1] and max(map(abs, report.values[:-2])) < 1
    assert report.exact == [False] * 7 + [True] and "(an estimate)" in str(report)


def test_a_game_whose_positions_repeat_is_estimated(monkeypatch):
    monkeypatch.setattr(reviews, "LONGEST_THOUGHT", 0.02)
    game = ttt.replay(Pig(scores=(13, 14)), "hold roll 1 roll 3")
    report = ttt.review(game, ttt.Expectimax(6))
    assert [mistake.ply for mistake in report.mistakes] == [0] and report.values[2] < -0.5
    assert len(ttt.review(game).values) == 6


def test_an_othello_game_is_exact_at_its_end_and_leaves_random_alone():
    game = ttt.simulate(ttt.Othello(), 1, ttt.Greedy(), ttt.AlphaBeta(3), seed=1)[0]
    before = random.getstate()
    report = ttt.review(game)
    assert random.getstate() == before
    assert all(report.exact[-12:]) and not any(report.exact[:20]) and "From move" in report.basis
    assert all(abs(value) <= 1 for value in report.values) and abs(report.values[0]) < 0.4
    first_exact = report.exact.index(True)  # the estimate just before it should be on the same side
    assert report.values[first_exact - 1] * report.values[first_exact] > 0
    assert game.states[report.mistakes[0].ply].player == ttt.X


def test_only_a_game_can_be_reviewed():
    with pytest.raises(TypeError, match=r"games\[0\]"):
        ttt.review(ttt.simulate(ttt.TicTacToe(), 2))
    with pytest.raises(TypeError, match="such as board.game"):
        ttt.review(ttt.TicTacToe())
    unplayed = ttt.replay(ttt.TicTacToe(), "")
    with pytest.raises(TypeError, match="an agent with scores"):
        ttt.review(unplayed, lambda state: "b2")
    assert ttt.review(unplayed).values == [0]
