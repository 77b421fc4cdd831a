import math
import os
import time

import pytest

import ttt
from tests.classroom import answers as a
from ttt.classroom import time_limits
from ttt.classroom.checks.search_cases import CACHE_TRAP_SEEDS, cache_trap
from ttt.classroom.checks.search_reference import ReferenceSearch

SEEDS = range(int(os.environ.get("CHECK_SEEDS", 2)))  # `make test-checks` uses 20
SEARCHES = [a.negamax(), a.negamax(order=a.shuffled, table=True), a.max_and_min(), a.cached]
RIGHT = {
    "minimax": [*SEARCHES, a.max_and_min(prune=False)],
    "alphabeta": [*SEARCHES, a.negamax(order=a.backwards, table=True, narrow=False)],
    "monte_carlo": [a.monte_carlo(), a.monte_carlo_in_numpy, a.monte_carlo_by_winner],
    "mcts": [a.uct(), a.uct(c=1, by_mean=True, order=list), a.uct(c=2, shared=True)],
}
BOTH = [
    (a.negamax("worst", narrow=False), "max and min are swapped"),
    (a.max_and_min("swapped"), "max and min are swapped"),
    (a.negamax("root's side"), "wrong side at odd"),
    (a.negamax("draw lost"), "draw is scored as a loss"),
    (a.negamax("none"), "no move beat the best score"),
    (a.negamax("tie"), "bound as a tie"),
    (a.negamax("tie", order=a.shuffled), "bound as a tie"),
    *(
        (a.negamax(kind, order, True), "bound is cached")
        for kind in ("upper", "lower", "both")
        for order in (list, a.backwards)
    ),
    (a.negamax("both", a.shuffled, True, narrow=False), "bound is cached"),
]


def outweighed(state, depth, heuristic):
    def value(at, depth):
        if at.over or depth == 0:
            return at.utility(state.player) if at.over else heuristic(at, state.player)
        return (max if at.player == state.player else min)(
            value(at.play(m), depth - 1) for m in at.moves()
        )

    return max(state.moves(), key=lambda move: value(state.play(move), depth - 1))


def margin(bug):
    def answer(state):
        lead, passing = (
            state.discs(state.player) - state.discs(3 - state.player),
            state.moves() == [ttt.PASS],
        )
        if state.over or (passing and bug == "ends"):
            return lead + ((lead > 0) - (lead < 0)) * (state.board == 0).sum()
        return max((1 if passing else -1) * answer(state.play(move)) for move in state.moves())

    return answer


def no_fallback(state, best_at, out_of_time):
    move, depth = None, 1
    while not out_of_time():
        move, depth = best_at(state, depth) or move, depth + 1
    return move


def one_game(start, x, o, pairs):
    return (ttt.simulate(start, 2 * pairs, x, o).winners == ttt.X).mean()


def by_position(states):
    return [s for s in states if hash(s) % 5], [s for s in states if not hash(s) % 5]


WRONG = [
    *((name, *case) for name in ("minimax", "alphabeta") for case in BOTH),
    ("alphabeta", a.negamax("other side"), "wrong side at even"),
    ("alphabeta", a.negamax("deeper"), "a ply too far"),
    ("alphabeta", a.negamax("shallower"), "a ply early"),
    ("alphabeta", a.negamax("no pruning"), "nothing is pruned"),
    ("alphabeta", a.negamax("window"), "swap places and signs"),
    ("depth_limited", outweighed, "outweigh a win"),
    ("quickest_win", a.negamax(), "dawdles"),
    ("deepening", no_fallback, "out of time"),
    ("othello_margin", margin("ends"), "a pass ends the game"),
    ("othello_margin", margin("sign"), "not flipped after a pass"),
    ("monte_carlo", a.monte_carlo("occupied"), "occupied square"),
    ("monte_carlo", a.monte_carlo("zero"), "starts from 0"),
    ("monte_carlo", a.monte_carlo("reused"), "one board is reused"),
    ("monte_carlo", a.monte_carlo("draws"), "draws are scored"),
    ("monte_carlo", a.monte_carlo("empties"), "empty squares are scored"),
    ("monte_carlo", a.monte_carlo("no flip"), "no sign flip"),
    ("mcts", a.uct("other side"), "wrong side"),
    ("mcts", a.uct("root's side"), "wrong side"),
    ("mcts", a.uct("flat"), "opponent never learns"),
    ("mcts", a.uct(c=0), "exploration bonus"),
    ("mcts", lambda state, simulations: a.max_and_min(prune=False)(state), "beyond its budget"),
    ("fair_match", one_game, "replay one game"),
    ("split", lambda states: (states[:800], states[800:]), "the same position is on both sides"),
    ("split", by_position, "mirror image is on both sides"),
    ("random_game", lambda state: state, "play on until"),
    ("isolation_heuristic", ttt.heuristics.mobility, "58% or more"),
    ("othello_heuristic", ttt.heuristics.discs, "75% or more"),
]


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(
    ("name", "answer"), [(name, each) for name in RIGHT for each in RIGHT[name]]
)
def test_right_answers_pass_quietly(name, answer, seed, capfd):
    assert ttt.check(name, answer, seed=seed) is None
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("name", "answer", "cause"), WRONG)
def test_mistakes_are_caught_and_named(name, answer, cause, seed):
    with pytest.raises(AssertionError, match=cause):
        ttt.check(name, answer, seed=seed)


def test_a_diagnosis_is_small_drawn_and_repeatable():
    messages = []
    for _ in range(2):
        with pytest.raises(AssertionError) as caught:
            ttt.check("minimax", a.negamax("tie", order=a.shuffled))
        messages.append(str(caught.value))
    assert messages[0] == messages[1] and len(messages[0].splitlines()) < 20
    assert all(part in messages[0] for part in ("└─", "Your function played", "What is right"))


@pytest.mark.parametrize(
    ("answer", "why"),
    [
        (lambda: 0, r"must be \(state\)"),
        (lambda state: None, "`return` is missing"),
        (lambda state: (1, state.moves()[0]), "without its value"),
        (lambda state: 1 / 0, "ZeroDivisionError"),
        (lambda state: state.board.size and state.moves()[0], "other games too"),
        ((0, 0), "without calling it"),
        (lambda state: ttt.solve(state)[1], "write your own"),
        *((agent, "write your own") for agent in (ttt.Perfect(), ttt.AlphaBeta(), ttt.MCTS())),
    ],
)
def test_other_faults_get_help(answer, why):
    with pytest.raises(AssertionError, match=why):
        ttt.check("minimax", answer)
    assert ttt.solve(ttt.TicTacToe())[0] == 0


def spins(state):
    while True:
        try:
            math.factorial(50)
        except Exception:
            pass


@pytest.mark.parametrize("answer", [spins, lambda state: time.sleep(60)])
def test_an_endless_answer_is_stopped(answer, monkeypatch):
    monkeypatch.setattr(time_limits, "CALL_SECONDS", 0.5)
    with pytest.raises(AssertionError, match="endless loop"):
        ttt.check("minimax", answer)


def test_unknown_names_and_unwritten_answers(capsys, monkeypatch):
    def stub(state):
        raise NotImplementedError

    with pytest.raises(ValueError, match="did you mean 'minimax'"):
        ttt.check("minmax", stub)
    ttt.check("Minimax", stub, pending=True)
    assert "Still to do" in capsys.readouterr().out
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(AssertionError, match="Still to do"):
        ttt.check("minimax", stub, pending=True)


def test_the_explored_tree_is_drawn_beside_what_is_needed(capsys):
    with pytest.raises(AssertionError):
        ttt.check("alphabeta", a.negamax("no pruning"), draw=True)
    yours, needed = capsys.readouterr().out.split("Alpha-beta")
    assert "visits 27 of the 27" in yours and "needs 27" not in needed


def misled(root, depth, kind, narrow):
    """Would alpha-beta go wrong here if it stored that kind of bound as an exact value?"""
    table = {}

    def search(node, ply, alpha, beta):
        if not node.children or ply == depth:
            return (node.heuristic_value if node.children else node.result) * (-1) ** ply
        if node in table:
            return table[node]
        best = -math.inf
        for child in node.children.values():
            if best < beta:
                best = max(best, -search(child, ply + 1, -beta, -max(alpha, best)))
        if alpha < best < beta or (best >= beta if kind == "lower" else best <= alpha):
            table[node] = best
        return best

    best, choice = -math.inf, None
    for move, child in root.children.items():
        if (value := -search(child, 1, -math.inf, -best if narrow else math.inf)) > best:
            best, choice = value, move
    truth = ReferenceSearch().move_values(root, depth)
    return truth[choice] < max(truth.values())


@pytest.mark.parametrize("limited", [False, True])
def test_the_fixed_games_expose_each_kind_of_cached_bound(limited):
    for kind, seeds in CACHE_TRAP_SEEDS[limited].items():
        for narrow in (False, True):
            assert sum(misled(*cache_trap(seed, limited), kind, narrow) for seed in seeds) >= 3
