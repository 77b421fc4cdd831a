import math

import numpy as np
import pytest

import ttt
from tests.core.trees import Tree, true_scores
from tests.own_games import Generated, Pig
from ttt.core.intervals import interval, paired
from ttt.core.mcts import TreeNode, mcts, playout_result, select_move
from ttt.core.monte_carlo import playout, score_squares


def test_the_interval_is_agresti_and_coulls():
    # Their formula for 60 wins in 100, and for 10 in 10, worked on a calculator.
    assert interval([1] * 60 + [0] * 40) == pytest.approx((0.50193, 0.69067), abs=1e-5)
    assert interval([1] * 10) == pytest.approx((0.67911, 1), abs=1e-5)
    assert interval([0] * 10) == pytest.approx((0, 0.32089), abs=1e-5)
    for wrong in ([], [1.5], [-0.5], [[1, 0]], [math.nan], 1):
        with pytest.raises(ValueError, match="from 0 to 1"):
            interval(wrong)


def test_pairs_count_as_one_result_each():
    # If the opening decides every game, the match is level for certain, whatever the 1s and 0s say.
    low, high = paired([1, 0] * 200)
    assert (low, high) == interval([0.5] * 200) and high - low < 0.03
    # If the two games always agree, there is only half as much evidence as there seems to be.
    rng = np.random.default_rng(0)
    matches = [np.repeat(rng.random(50) < 0.6, 2) for _ in range(1000)]
    assert 0.93 < np.mean([low < 0.6 < high for low, high in map(paired, matches)]) < 0.98


def test_squares_are_scored_as_worked_by_hand():
    # O takes b3 and the game is drawn, or takes c3 and X completes the middle column.
    state = ttt.TicTacToe.from_text("OXO OXX X..", ttt.O)
    scores = score_squares(state, 1000, match=2, other=3)
    assert scores == pytest.approx({(2, 1): 1500, (2, 2): -1000}, rel=0.1)
    assert scores[2, 1] / 3 == scores[2, 2] / -2
    # X wins at once on either square, and the one that is left empty scores nothing.
    scores = score_squares(ttt.TicTacToe.from_text("XX. XOO .OX", ttt.X), 10, match=2, other=3)
    assert sum(scores.values()) == 20
    assert playout(Tree("X")) == Tree("X")


def test_the_bonus_favours_what_has_been_tried_least():
    def choice(exploration):
        root = TreeNode(Tree((1, 2)), ttt.O, visits=100)
        root.children[0] = TreeNode(Tree(1), ttt.X, visits=64, total=32)
        root.children[1] = TreeNode(Tree(2), ttt.X, visits=4, total=-1)
        return select_move(root, exploration)

    level = 0.75 / (math.sqrt(math.log(100)) * (1 / 2 - 1 / 8))
    assert (choice(level * 0.999), choice(level * 1.001)) == (0, 1)


def test_a_tree_keeps_its_books():
    estimated = []

    def estimate(state):
        estimated.append(state)
        return 0.25

    start = Tree((((1, 2), "X"), "O", "="))
    root = mcts(start, 3, estimate, select_move)
    assert {move: (n.visits, n.total) for move, n in root.children.items()} == {
        0: (1, 0.25),
        1: (1, -1),
        2: (1, 0),
    }
    assert (root.visits, root.total, estimated) == (4, 0.75, [start.play(0)])
    lost = mcts(Tree(("X",), ttt.O), 1, estimate, select_move)
    assert lost.total == 1  # the root is for who moved last


def test_a_roll_is_never_estimated_and_counts_for_whoever_chose_it():
    def estimate(state):
        assert state.player != ttt.CHANCE
        return 0.0

    root = mcts(Pig(scores=(0, 13), mover=ttt.O), 40, estimate, select_move)
    rolling = root.children["roll"]
    assert rolling.mean > 0.5 and rolling.children[6].mean == 1
    assert sum(child.visits for child in rolling.children.values()) == rolling.visits


@pytest.mark.parametrize("dice", [False, True])
@pytest.mark.parametrize("seed", range(5))
def test_tree_search_finds_a_best_move(seed, dice):
    start = Generated(seed, dice)
    root, truth = mcts(start, 3000, playout_result, select_move), true_scores(start)
    favourite = max(root.children, key=lambda move: root.children[move].visits)
    assert truth[favourite] >= max(truth.values()) - 0.2
