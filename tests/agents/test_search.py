import math
import random
from dataclasses import dataclass

import pytest

import ttt
from tests.helpers import Row, plain, unfinished, value
from ttt import heuristics as h

PAIRS = [
    (ttt.TicTacToe(), h.lines, 9),
    (ttt.TicTacToe(5, 4, reverse=True), h.lines, 2),
    (ttt.TicTacToe(9, 4), h.lines, 1),
    *((ttt.Isolation(8), each, 3) for each in (h.aggressive, h.defensive, h.liberties, h.center)),
    (ttt.Isolation(), h.own_moves, 4),
    (ttt.Othello(4), h.zero, 6),
    *((ttt.Othello(), each, 3) for each in (h.corners, h.phased, h.weighted_squares)),
]


@pytest.mark.parametrize(("start", "heuristic", "depth"), PAIRS, ids=lambda v: repr(v)[:16])
def test_compiled_and_plain_searches_agree_node_for_node(start, heuristic, depth):
    for state in [s for s in unfinished(start, 12) if len(s.moves()) != 9]:
        truth = ttt.Minimax(depth, plain(heuristic)).scores(state)
        for kind, extra in (ttt.Minimax, {}), (ttt.AlphaBeta, {}), (ttt.AlphaBeta, {"nodes": 150}):
            fast, slow = (kind(depth, each, **extra) for each in (heuristic, plain(heuristic)))
            a, b = (random.seed(1) or agent.search(state) for agent in (fast, slow))
            assert (a.move, a.nodes, a.depth) == (b.move, b.nodes, b.depth)
            assert a.value == pytest.approx(b.value)
            if not extra:
                assert fast.scores(state) == pytest.approx(truth) == slow.scores(state)
                assert truth[a.move] == pytest.approx(max(truth.values()))


@pytest.mark.parametrize("reverse", [False, True])
@pytest.mark.parametrize(
    "agent", [ttt.Perfect(), ttt.Minimax(), ttt.AlphaBeta(), ttt.Special()], ids=repr
)
def test_no_blunders(agent, reverse):
    start = ttt.TicTacToe(reverse=reverse)
    for each in agent, lambda state: agent(state):  # by its scores, and by the moves that it makes
        report = ttt.audit(start, each)
        assert (report.positions, report.blunders, report.game) == (4520, [], None)


def test_the_full_tree_and_all_ties():
    found = ttt.Minimax().search(ttt.TicTacToe())
    assert (found.nodes, found.value, found.depth) == (549_946, 0, 9)
    assert len({ttt.AlphaBeta()(ttt.TicTacToe()) for _ in range(200)}) == 9


def test_rounding_does_not_break_a_tie():
    def heuristic(state, player):
        return 0.1 + 0.2 if state.last_move == (0, 0) else 0.3

    assert len({ttt.AlphaBeta(1, heuristic)(ttt.TicTacToe()) for _ in range(200)}) == 9


def test_wins_outrank_guesses_and_speed_matters():
    state = ttt.TicTacToe.from_text("XX. .O. X.O", player=ttt.X)
    assert ttt.AlphaBeta(1, lambda s, p: math.inf)(state) in [(0, 2), (1, 0)]
    assert {repr(score) for score in ttt.AlphaBeta().scores(state).values()} == {
        "win in 1",
        "win in 3",
    }
    assert ttt.AlphaBeta()(ttt.TicTacToe.from_text("XO. .X. ...")) == (2, 2)  # lost, but blocks


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_the_heuristic_is_asked_about_the_root_player_at_that_depth(depth):
    asked = set()

    def heuristic(state, player):
        asked.add((player, len(state.moves())))
        return 0

    ttt.AlphaBeta(depth, heuristic)(ttt.TicTacToe(first=ttt.O))
    assert asked == {(ttt.O, 9 - depth)}


@pytest.mark.parametrize("budget", [{"nodes": 1}, {"nodes": 999}, {"seconds": 1e-9}])
def test_a_budget_always_leaves_a_move(budget):
    for heuristic in (h.mobility, plain(h.mobility)):
        found = ttt.AlphaBeta(heuristic=heuristic, **budget).search(ttt.Isolation())
        assert found.move in ttt.Isolation().moves() and found.nodes <= budget.get("nodes", 2048)


@pytest.mark.parametrize(
    ("rules", "result"),
    [
        ((3, 3), 0),
        ((3, 3, True), 0),
        ((4, 3), 1),
        ((4, 3, True), -1),
        ((4, 4), 0),
        ((4, 4, True), 0),
        ((5, 4), 0),
    ],
)
def test_published_values(rules, result):
    assert ttt.solve(ttt.TicTacToe(*rules))[0] == result


@pytest.mark.parametrize(
    "start",
    [
        ttt.TicTacToe(4, 3),
        ttt.TicTacToe(4, 4),
        ttt.TicTacToe(4, 3, True),
        ttt.Isolation(5),
        ttt.Othello(4),
        Row(),
    ],
)
def test_the_solver_agrees_with_enumeration(start):
    for state in unfinished(start, 80):
        if (state.board == 0).sum() <= (20 if isinstance(start, ttt.Isolation) else 9):
            result, move = ttt.solve(state)
            assert (result > 0) - (result < 0) == value(state) == -value(state.play(move))


def test_othello_margins():
    class Subclass(ttt.Othello):  # it has no margins, as it might have changed the rules
        pass

    assert ttt.solve(ttt.Othello(4))[0] == -10 and ttt.solve(Subclass(4))[0] == -1
    assert ttt.AlphaBeta(1, endgame=12).search(ttt.Othello(4)).value == -10
    assert set(ttt.AlphaBeta(1, endgame=12).scores(ttt.Othello(4)).values()) == {-10}
    with pytest.raises(TimeoutError):
        ttt.solve(ttt.Othello(), seconds=0.05)


def test_ffo_endgames(public_data):
    for line in (public_data / "fforum-1-19.obf").read_text().strip().splitlines():
        state = ttt.Othello.from_text(line)
        published = dict(part.strip().split(":") for part in line.split(";")[1:] if part.strip())
        margin, (row, col) = ttt.solve(state)
        assert (
            margin
            == max(map(int, published.values()))
            == int(published[f"{'ABCDEFGH'[col]}{row + 1}"])
        )


def test_special_opens_in_a_corner_only_where_that_is_safe():
    assert {ttt.Special()(ttt.TicTacToe()) for _ in range(60)} == {(0, 0), (0, 2), (2, 0), (2, 2)}
    assert ttt.Special()(ttt.TicTacToe(reverse=True)) == (1, 1)
    assert set(ttt.Special()(ttt.TicTacToe(6, 4))) <= {2, 3}


@pytest.mark.parametrize(
    "work",
    [
        ttt.Minimax(),
        ttt.AlphaBeta(),
        ttt.solve,
        ttt.MonteCarlo(10**11),
        ttt.MCTS(10**7),
        lambda s: ttt.simulate(s, 4 * 10**6, threads=2),
    ],
    ids=lambda work: repr(work)[:10],
)
def test_the_stop_button_ends_compiled_work(work, press_stop):
    small, big = ttt.Othello(4), ttt.Othello()
    for warm_up in (ttt.AlphaBeta(), ttt.solve, ttt.MonteCarlo(1), ttt.MCTS(1)):
        warm_up(small)
    ttt.simulate(small, 1)
    press_stop(0.2)
    with pytest.raises(KeyboardInterrupt):
        work(big)


@pytest.mark.parametrize(
    ("call", "why"),
    [
        ("AlphaBeta(0)", "depth"), ("Minimax(2.5)", "depth"), ("AlphaBeta(seconds=0)", "seconds"),
        ("AlphaBeta(nodes=-1)", "nodes"), ("AlphaBeta(2, 'lines')", "heuristic must be"),
        ("MonteCarlo(0)", "trials"), ("MCTS(0)", "simulations"), ("MCTS(None)", "simulations"),
        ("Greedy()(TicTacToe())", "plays Othello"), ("Special()(Othello())", "plays tic-tac-toe"),
        ("MonteCarlo()(Isolation())", "leave marks"), ("Random()(TicTacToe)", "brackets"),
        ("AlphaBeta(2, heuristics.lines)(Othello())", "is for TicTacToe"),
        ("AlphaBeta(1, lambda s, p: None)(TicTacToe())", "must give a number"),
        ("Random()(TicTacToe.from_text('XXX OO. ...'))", "game is over"),
        ("MCTS(50, heuristics.discs)(Othello())", "-1 to 1"),
        ("MCTS(50, lambda s, p: 2)(Othello())", "-1 to 1"),
    ],
)  # fmt: skip
def test_bad_use_names_the_cause(call, why):
    with pytest.raises((ValueError, TypeError), match=why):
        eval(call, vars(ttt))


@dataclass(frozen=True)
class Countdown(ttt.State):
    left: int = 3
    player: int = ttt.X
    takes = (1, 2)

    @property
    def winner(self):
        return None if self.left else 3 - self.player

    def moves(self):
        return [take for take in self.takes if take <= self.left]

    def play(self, move):
        return Countdown(self.left - move, 3 - self.player)


def test_perfect_follows_an_edit_to_a_students_rules(monkeypatch):
    assert ttt.Perfect().scores(Countdown(4))[1] == 1
    monkeypatch.setattr(Countdown, "takes", (1, 2, 3))
    assert ttt.Perfect().scores(Countdown(4))[1] == -1


@pytest.mark.parametrize("agent", [ttt.Minimax(), ttt.AlphaBeta(), ttt.MCTS(), ttt.Perfect()])
def test_every_searcher_names_a_forgotten_draw(agent, monkeypatch):
    monkeypatch.setattr(Countdown, "takes", (2,))
    with pytest.raises(ValueError, match="draw forgotten"):
        agent(Countdown(5))


def test_the_endgame_solver_refuses_a_budget_that_it_cannot_keep():
    with pytest.raises(ValueError, match="no budget of nodes"):
        ttt.AlphaBeta(nodes=100, endgame=32)
