import math
from itertools import count

import pytest

import ttt
from tests.core.trees import Tree, expected_result, guess, true_scores
from tests.own_games import Generated, Nim, Pig
from ttt.core.alphabeta import MoveHistory, alphabeta
from ttt.core.deepening import iterative_deepening
from ttt.core.expectimax import expectimax
from ttt.core.minimax import (
    GUESS_LIMIT,
    OutOfBudget,
    SearchContext,
    ending_value,
    is_certain,
    minimax,
)
from ttt.core.solver import RepeatedPosition, SolverContext, TranspositionTable, exact_value

TEXTBOOK = Tree(((3, 12, 8), (2, 4, 6), (14, 5, 2)))  # Russell and Norvig's tree
INF = math.inf


def no_opinion(state, player):
    return 0


def noise(state, player):
    return state.draw("guess", 100) / 100 - 0.5


def sign(value):
    return (value > 0) - (value < 0)


def leaves_seen(root, depth, alpha=-INF, beta=INF):
    seen = []

    def watched(state, player):
        seen.append(state.node)
        return guess(state, player)

    context = SearchContext(root, watched)
    return alphabeta(root, depth, 0, alpha, beta, context, MoveHistory()), seen


def test_minimax_on_the_textbook_tree():
    context = SearchContext(TEXTBOOK, guess)
    assert not context.used_heuristic
    assert minimax(TEXTBOOK, 2, 0, context) == 3
    assert (context.nodes, context.used_heuristic, context.longest_game) == (13, True, 0)


def test_alphabeta_skips_the_textbooks_leaves():
    assert leaves_seen(TEXTBOOK, 2) == (3, [3, 12, 8, 2, 14, 5, 2])
    assert leaves_seen(Tree(((3, 4), (3, 9))), 2) == (3, [3, 4, 3])  # level is enough for a cut
    assert leaves_seen(Tree((((1, 5), (7, 9)),)), 3) == (5, [1, 5, 7])  # and the other player's cut


def test_a_move_that_caused_a_cut_is_tried_first():
    assert leaves_seen(Tree(((5, 6), (9, 1), (8, 2))), 2) == (5, [5, 6, 9, 1, 2])
    history = MoveHistory()
    for move, depth in (1, 3), (2, 2), (2, 2), (3, 32), (4, 1000), (5, 31):
        history.record_cutoff(ttt.X, move, depth)
    assert history.credit[ttt.X] == {1: 9, 2: 8, 3: 1024, 4: 1024, 5: 961}
    assert history.best_first(Tree(range(6))) == [3, 4, 5, 1, 2, 0]
    assert history.best_first(Tree(range(3), ttt.O)) == [0, 1, 2]


@pytest.mark.parametrize("prune", [False, True])
def test_wins_come_soon_losses_late_and_both_outrank_guesses(prune):
    lost = Tree(("O", (("O",),)))
    found = iterative_deepening(SearchContext(lost, no_opinion), [3], prune, INF)
    assert found.values == {1: ending_value(-1, 3), 0: ending_value(-1, 1)}
    assert ending_value(-1, 1) < ending_value(-1, 3) < -GUESS_LIMIT
    assert GUESS_LIMIT < ending_value(1, 1000) < ending_value(1, 1) < INF
    context = SearchContext(lost, guess)
    clipped = [context.leaf_value(Tree(node), 1) for node in (1e308, -INF, 1e300, -1e300)]
    assert clipped == [GUESS_LIMIT, -GUESS_LIMIT, 1e300, -1e300]
    assert not any(map(is_certain, clipped)) and is_certain(ending_value(-1, 1000))


@pytest.mark.parametrize("seed", range(25))
def test_every_search_agrees_with_enumeration_when_turns_repeat(seed):
    root = Generated(seed)
    truth = true_scores(root)
    for prune in (False, True):
        found = iterative_deepening(SearchContext(root, noise), range(1, 9), prune, INF)
        assert {move: sign(value) for move, value in found.values.items()} == truth
    context = SolverContext()
    for player in (ttt.X, ttt.O):
        assert exact_value(root, player, context) == expected_result(root, player)
    assert truth[context.table[root].move] == max(truth.values())


@pytest.mark.parametrize("seed", range(25))
def test_alphabeta_gives_minimaxs_best_moves_and_true_bounds(seed):
    root = Generated(seed)

    def coarse(state, player):
        return round(3 * noise(state, player))

    def values(prune, window):
        return iterative_deepening(SearchContext(root, coarse), [3], prune, window).values

    truth, found = values(False, INF), values(True, 1e-12)
    best = max(truth.values())
    assert values(True, INF) == truth
    assert {move for move in found if found[move] == best} == {m for m in truth if truth[m] == best}
    assert all(found[move] >= truth[move] for move in truth)


def test_a_bound_is_not_taken_for_a_tie_however_large_the_values():
    for size in (1, 1e20):
        root = Tree(((3 * size,), (2.9 * size, -9), (3 * size, -8)))
        found = iterative_deepening(SearchContext(root, guess), [2], True, 1e-12)
        assert found.values == {0: 3 * size, 1: 2.9 * size, 2: -8}
    found = iterative_deepening(SearchContext(Tree(((0,), (0, -8))), guess), [2], True, 1e-12)
    assert found.values == {0: 0, 1: -8}


def test_deepening_answers_from_the_last_search_that_finished():
    def within(**budget):
        context = SearchContext(Nim((5, 5)), lambda state, player: sum(state.heaps), **budget)
        return iterative_deepening(context, count(1), False, INF)

    assert within(max_nodes=10) == (dict.fromkeys(Nim((5, 5)).moves(), 0), 10, 0)
    assert within(max_nodes=11)[1:] == (11, 1) and within(max_nodes=91)[1:] == (91, 1)
    assert within(max_nodes=92)[1:] == (92, 2)  # 11, and then 1 + 10 + 70
    assert list(within(max_nodes=50).values.values()) == [9, 9, 8, 8, 7, 7, 6, 6, 5, 5]
    assert within(out_of_time=lambda: True)[1:] == (0, 0)


def test_deepening_stops_when_more_depth_would_change_nothing():
    def depth(node, window):
        return iterative_deepening(SearchContext(Tree(node), no_opinion), range(1, 9), True, window)

    long_draw = ((("=",),),)
    assert depth((long_draw, "X"), 1e-12).depth == 1  # the best move is known
    assert depth((long_draw, "X"), INF)[1:] == (3 + 4 + 5 + 6, 4)  # but not the other's value
    assert depth((long_draw, "O"), 1e-12).depth == 4
    assert depth((("O", long_draw), "X"), INF).depth == 2
    whole = iterative_deepening(SearchContext(Tree((long_draw, "=")), no_opinion), [50], False, INF)
    assert whole.depth == 4


def test_a_search_refuses_dice_even_at_its_horizon():
    with pytest.raises(ValueError, match="Expectimax"):
        minimax(Pig(), 1, 0, SearchContext(Pig(), no_opinion))


def test_the_solver_remembers_stops_at_a_win_and_keeps_to_its_time():
    context = SolverContext()
    assert exact_value(Tree((("X",), ("=",), "O")), ttt.X, context) == 1
    assert len(context.table) == 2
    assert exact_value(Nim((4, 5, 6)), ttt.X, context) == 1 and len(context.table) < 2 * 5 * 6 * 7
    assert exact_value(Tree(("O", "=", "=")), ttt.X, context) == 0
    assert context.table[Tree(("O", "=", "="))] == (0, 1)
    with pytest.raises(OutOfBudget):
        exact_value(Nim(), ttt.X, SolverContext(out_of_time=lambda: True))


def test_the_solver_takes_another_score():
    context = SolverContext(lambda end, player: 5 * end.utility(player), best_score=5)
    assert exact_value(Nim(), ttt.O, context) == -5


@pytest.mark.parametrize("seed", range(25))
def test_expectimax_agrees_with_enumeration(seed):
    root = Generated(seed, dice=True)
    for player in (ttt.X, ttt.O):
        value = expectimax(root, INF, player, noise, TranspositionTable())
        assert value == pytest.approx(expected_result(root, player))


def test_a_roll_uses_no_depth_and_a_circle_is_noticed():
    def total(state, player):
        assert state.player != ttt.CHANCE
        return state.total / 100

    def value(depth):
        return expectimax(Pig(goal=99), depth, ttt.X, total, TranspositionTable())

    assert value(0) == 0 and value(1) == pytest.approx(20 / 6 / 100)
    assert value(2) == pytest.approx(sum(5 * face + 20 for face in range(2, 7)) / 36 / 100)
    with pytest.raises(RepeatedPosition):
        value(INF)


@pytest.mark.parametrize(("prune", "nodes"), [(False, 13), (True, 11)])
def test_the_context_is_shown_each_node_with_its_ply(prune, nodes):
    visited = []

    class Watching(SearchContext):
        def visit(self, state, ply):
            visited.append((state.node, ply))

    iterative_deepening(Watching(TEXTBOOK, guess), [2], prune, 1e-12)
    assert visited[:3] == [(TEXTBOOK.node, 0), ((3, 12, 8), 1), (3, 2)] and len(visited) == nodes


def test_expectimax_asks_its_heuristic_about_the_given_player():
    values = [
        expectimax(Tree((0.5, -0.25)), 1, side, guess, TranspositionTable()) for side in (1, 2)
    ]
    assert values == [0.5, -0.5]
