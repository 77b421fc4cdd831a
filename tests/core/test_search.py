import math

import pytest

import ttt
from tests.core.trees import Tree, guess, true_scores
from tests.helpers import reachable
from tests.own_games import Generated, Nim, Pig
from ttt.agents.backend import PlainBackend
from ttt.agents.budgets import Budget
from ttt.core import solver
from ttt.core.alphabeta import MoveOrder, alphabeta
from ttt.core.expectimax import expectimax
from ttt.core.minimax import GUESS_LIMIT, Horizon, ending_value, is_certain, minimax
from ttt.views.trees import trace

TEXTBOOK = Tree(((3, 12, 8), (2, 4, 6), (14, 5, 2)))  # Russell and Norvig's tree
INF = math.inf


def no_opinion(state, player):
    return 0


def noise(state, player):
    return state.draw("guess", 100) / 100 - 0.5


def sign(value):
    return (value > 0) - (value < 0)


def leaves_seen(root, depth):
    seen = []

    def watched(state, player):
        seen.append(state.node)
        return guess(state, player)

    values = alphabeta(root, Horizon(ttt.X, depth, watched), MoveOrder(), tie_window=0)
    return max(values.values()), seen


def search(root, heuristic, depths, window, prune=True, **budget):
    return PlainBackend(heuristic).search(root, depths, prune, window, Budget(**budget))


def test_minimax_on_the_textbook_tree():
    assert minimax(TEXTBOOK, Horizon(ttt.X, 2, guess)) == {0: 3, 1: 2, 2: 2}
    assert search(TEXTBOOK, guess, [2], INF, prune=False)[1:] == (13, 2)


def test_alphabeta_skips_the_textbooks_leaves():
    assert leaves_seen(TEXTBOOK, 2) == (3, [3, 12, 8, 2, 14, 5, 2])
    assert leaves_seen(Tree(((3, 4), (3, 9))), 2) == (3, [3, 4, 3])  # level is enough for a cut
    assert leaves_seen(Tree((((1, 5), (7, 9)),)), 3) == (5, [1, 5, 7])  # and the other player's cut


def test_a_move_that_caused_a_cut_is_tried_first():
    assert leaves_seen(Tree(((5, 6), (9, 1), (8, 2))), 2) == (5, [5, 6, 9, 1, 2])

    order = MoveOrder()
    for move, depth in (1, 3), (2, 2), (2, 2), (3, 32), (4, 1000), (5, 31):
        order.record_cutoff(ttt.X, move, depth)
    assert order.credit[ttt.X] == {1: 9, 2: 8, 3: 1024, 4: 1024, 5: 961}
    assert order.best_first(Tree(range(6))) == [3, 4, 5, 1, 2, 0]
    assert order.best_first(Tree(range(3), ttt.O)) == [0, 1, 2]


@pytest.mark.parametrize("prune", [False, True])
def test_wins_come_soon_losses_late_and_both_outrank_guesses(prune):
    lost = Tree(("O", (("O",),)))
    found = search(lost, no_opinion, [3], INF, prune)
    assert found.values == {1: ending_value(-1, 3), 0: ending_value(-1, 1)}
    assert ending_value(-1, 1) < ending_value(-1, 3) < -GUESS_LIMIT
    assert GUESS_LIMIT < ending_value(1, 1000) < ending_value(1, 1) < INF

    horizon = Horizon(ttt.X, 1, guess)
    clipped = [horizon.leaf_value(Tree(node), 1) for node in (1e308, -INF, 1e300, -1e300)]
    assert clipped == [GUESS_LIMIT, -GUESS_LIMIT, 1e300, -1e300]
    assert not any(map(is_certain, clipped)) and is_certain(ending_value(-1, 1000))


@pytest.mark.parametrize("seed", range(25))
def test_every_search_agrees_with_enumeration_when_turns_repeat(seed):
    root = Generated(seed)
    truth = true_scores(root)
    for found in search(root, noise, [9], INF, prune=False), search(root, noise, range(1, 9), INF):
        assert {move: sign(value) for move, value in found.values.items()} == truth


@pytest.mark.parametrize("seed", range(25))
def test_the_solver_is_right_whatever_bounds_its_table_holds_already(seed):
    def margin(end, player):
        return end.utility(player) * (1 + end.draw("margin", 5))

    def truth(state, player):
        if state.over:
            return margin(state, player)
        values = [truth(state.play(move), player) for move in state.moves()]
        return max(values) if state.player == player else min(values)

    states = sorted((state for state in reachable(Generated(seed)) if not state.over), key=repr)
    table = {}
    for state in states:  # the root first, which leaves only bounds for most of the others
        value, move = solver.solve(state, table, margin, best_score=5)
        assert value == truth(state, state.player) == truth(state.play(move), state.player)


def test_the_solver_prunes_and_remembers():
    table = {}
    assert solver.solve(Tree((("X",), ("=",), "O")), table) == (1, 0) and len(table) == 2
    assert solver.solve(Tree(("O", "=", "=")), table) == (0, 1)
    unseen = ("X",)  # once a draw is in hand, a reply that draws is enough to reject a move
    assert solver.solve(Tree(("=", ("=", unseen))), table) == (0, 0) and Tree(unseen) not in table
    table = {}
    assert solver.solve(Nim((4, 5, 6)), table)[0] == 1 and len(table) < 2 * 5 * 6 * 7


@pytest.mark.parametrize("seed", range(25))
def test_alphabeta_gives_minimaxs_best_moves_and_true_bounds(seed):
    root = Generated(seed)
    horizon = Horizon(root.player, 3, lambda state, player: round(3 * noise(state, player)))
    truth, found = minimax(root, horizon), alphabeta(root, horizon, MoveOrder())
    best = max(truth.values())
    assert alphabeta(root, horizon, MoveOrder(), INF) == truth
    assert {move for move in found if found[move] == best} == {m for m in truth if truth[m] == best}
    assert all(found[move] >= truth[move] for move in truth)


def test_a_bound_is_not_taken_for_a_tie_however_large_the_values():
    horizon = Horizon(ttt.X, 2, guess)
    for size in (1, 1e20):
        root = Tree(((3 * size,), (2.9 * size, -9), (3 * size, -8)))
        assert alphabeta(root, horizon, MoveOrder()) == {0: 3 * size, 1: 2.9 * size, 2: -8}
    assert alphabeta(Tree(((0,), (0, -8))), horizon, MoveOrder()) == {0: 0, 1: -8}


def test_deepening_answers_from_the_last_search_that_finished():
    def within(**budget):
        return search(Nim((5, 5)), lambda state, _: sum(state.heaps), range(1, 99), INF, **budget)

    assert within(max_nodes=10) == (dict.fromkeys(Nim((5, 5)).moves(), 0), 10, 0)
    assert within(max_nodes=11)[1:] == (11, 1) and within(max_nodes=91)[1:] == (91, 1)
    assert within(max_nodes=92)[1:] == (92, 2)  # 11, and then 1 + 10 + 70
    assert list(within(max_nodes=50).values.values()) == [9, 9, 8, 8, 7, 7, 6, 6, 5, 5]
    assert within(deadline=-INF)[1:] == (0, 0)


def test_deepening_stops_when_more_depth_would_change_nothing():
    def depth(node, window):
        return search(Tree(node), no_opinion, range(1, 9), window)

    long_draw = ((("=",),),)
    assert depth((long_draw, "X"), 1e-12).depth == 1  # the best move is known
    assert depth((long_draw, "X"), INF)[1:] == (3 + 4 + 5 + 6, 4)  # but not the other's value
    assert depth((long_draw, "O"), 1e-12).depth == 4
    assert depth((("O", long_draw), "X"), INF).depth == 2
    assert search(Tree((long_draw, "=")), no_opinion, [50], INF, prune=False).depth == 4


def test_a_search_refuses_dice_even_at_its_horizon():
    with pytest.raises(ValueError, match="Expectimax"):
        ttt.Minimax(1)(Pig())


@pytest.mark.parametrize("seed", range(25))
def test_expectimax_agrees_with_enumeration(seed):
    root = Generated(seed, dice=True)
    assert expectimax(root, INF, noise, {}) == pytest.approx(true_scores(root))


def test_a_roll_uses_no_depth():
    def total(state, player):
        assert state.player != ttt.CHANCE
        return state.total / 100

    one, two = (expectimax(Pig(goal=99), depth, total, {})["roll"] for depth in (1, 2))
    assert one == pytest.approx(20 / 6 / 100)
    assert two == pytest.approx(sum(5 * face + 20 for face in range(2, 7)) / 36 / 100)


@pytest.mark.parametrize(("prune", "nodes"), [(False, 13), (True, 11)])
def test_the_horizon_is_asked_about_each_node_with_its_ply(prune, nodes):
    ordered = (lambda state: state.moves()) if prune else None
    visited = [(state.node, ply) for ply, state in trace(TEXTBOOK, Horizon(1, 2, guess), ordered)]
    assert visited[:3] == [(TEXTBOOK.node, 0), ((3, 12, 8), 1), (3, 2)] and len(visited) == nodes


def test_expectimax_asks_its_heuristic_about_the_roots_player():
    values = [expectimax(Tree((0.5, -0.25), side), 1, guess, {}) for side in (ttt.X, ttt.O)]
    assert values == [{0: 0.5, 1: -0.25}, {0: -0.5, 1: 0.25}]
