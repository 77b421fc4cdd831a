import random

import numpy as np
import pytest

import ttt
from tests.helpers import Row, plain, unfinished
from ttt.core.monte_carlo import score_squares

TRAP = ttt.TicTacToe.from_text("X.. .O. ..X")


@pytest.mark.parametrize("state", [TRAP, ttt.TicTacToe(4, 3, True).play("b2"), ttt.Othello(4)])
def test_compiled_monte_carlo_matches_the_plain_rule(state):
    fast, slow = ttt.MonteCarlo(100_000, 2, 0.5).scores(state), score_squares(state, 4000, 2, 0.5)
    assert {m: n / 100_000 for m, n in fast.items()} == pytest.approx(
        {m: n / 4000 for m, n in slow.items()}, abs=0.09
    )


def test_monte_carlo_worked_by_hand():
    # O takes b3 and the game is drawn, or takes c3 and X completes the middle column.
    scores = ttt.MonteCarlo(100_000, match=2, other=3).scores(
        ttt.TicTacToe.from_text("OXO OXX X..", ttt.O)
    )
    assert scores == pytest.approx({(2, 1): 150_000, (2, 2): -100_000}, rel=0.02)
    scores = ttt.MonteCarlo(300).scores(Row((1, 0, 2, 0, 0, 0)))
    assert list(scores) == [(0, 1), (0, 3), (0, 4), (0, 5)] and max(scores, key=scores.get) == (
        0,
        1,
    )


@pytest.mark.parametrize("agent", [ttt.MonteCarlo(50), ttt.MCTS(50)], ids=repr)
def test_random_seed_fixes_the_kernels(agent):
    def scores(seed):
        random.seed(seed)
        return agent.scores(ttt.TicTacToe(9, 4))

    assert scores(1) == scores(1) != scores(2)


@pytest.mark.parametrize(
    "state", [TRAP, unfinished(ttt.Isolation(5), 3)[0], ttt.Othello(4).play("b1")]
)
def test_compiled_tree_search_spreads_its_visits_like_the_plain_one(state):
    agent = ttt.MCTS(150)
    fast = np.mean([list(agent.scores(state).values()) for _ in range(400)], axis=0)
    trees = [agent.tree(state) for _ in range(80)]
    slow = np.mean(
        [[tree.children[m].visits / 150 for m in state.moves()] for tree in trees], axis=0
    )
    assert fast == pytest.approx(slow, abs=0.06)


def test_tree_search_escapes_the_trap_and_uses_a_heuristic():
    assert ttt.MonteCarlo(20_000)(TRAP) in [(0, 2), (2, 0)]
    assert ttt.Perfect().scores(TRAP)[ttt.MCTS(3000)(TRAP)] == 0
    small = ttt.heuristics.weighted(squares=np.arange(64).reshape(8, 8) ** 1.5 / 20_000)
    for state in unfinished(ttt.Othello(), 6):
        n = len(state.moves())  # each child is visited once, and so holds the heuristic's value
        fast, slow = (ttt.MCTS(n, each) for each in (small, plain(small)))
        for found in (fast.search(state), slow.search(state)):
            child = state.play(found.move)
            assert child.over or found.value == pytest.approx(small(child, state.player))


def test_priors_share_out_the_visits_by_lesson_13s_rule():
    start, results, priors = ttt.TicTacToe(9), [-0.4, 0.5, 0.0], [0.6, 0.3, 0.1]
    first = start.moves()[:3]

    def value(state, player):  # whatever follows, the first move decides it
        made = next(index for index, move in enumerate(first) if state.board[move] == ttt.X)
        return results[made] * (1 if player == ttt.X else -1)

    def policy(state):
        return dict(zip(first, priors)) if state == start else dict.fromkeys(state.moves()[-9:], 1)

    visits = [0, 0, 0]
    for parent in range(1, 101):
        bonuses = [p * parent**0.5 / (1 + n) for p, n in zip(priors, visits)]
        visits[np.argmax([r * bool(n) + b for r, n, b in zip(results, visits, bonuses)])] += 1
    root = ttt.MCTS(100, value, priors=policy, exploration=1).tree(start)
    assert [root.children[move].visits for move in first] == visits


@pytest.mark.parametrize("priors", [[0.5, 0.5], {"nonsense": 1}, {(0, 0): float("nan")}], ids=repr)
def test_priors_that_are_no_probabilities_of_moves_are_refused(priors):
    with pytest.raises((TypeError, ValueError), match="priors"):
        ttt.MCTS(5, priors=lambda state: priors)(ttt.TicTacToe())
