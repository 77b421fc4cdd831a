"""A subclass of a built-in game plays by its own rules, and inherits nothing that needs ours."""

import copy
import pickle
from functools import cached_property

import numpy as np
import pytest

import ttt
from tests.core.trees import true_scores
from tests.helpers import random_states
from ttt.games.encodings import symmetric_orders, usual_encoding


class FewestDiscs(ttt.Othello):
    @property
    def winner(self):
        winner = super().winner
        return 3 - winner if winner else winner


class FirstCorner(ttt.Othello):
    """It ends sooner than Othello, and its `winner` asks `over`."""

    @property
    def winner(self):
        return super().winner if self.over else self.board[0, 0].item() or None


class Gravity(ttt.TicTacToe):
    declaration = ttt.Declaration(symmetries=[])

    def moves(self):
        return [(r, c) for r, c in super().moves() if r == self.size - 1 or self.board[r + 1, c]]


class Banned(ttt.TicTacToe):
    """Each player may not take one square, for their first two moves."""

    def __init__(self, ban=(1, 1)):
        super().__init__()
        self.ban, self.plies = ban, 0

    @cached_property
    def allowed(self):
        return [move for move in super().moves() if move != self.ban or self.plies >= 4]

    def moves(self):
        return self.allowed

    def play(self, move):
        after = super().play(move)
        after.plies += 1
        return after


@pytest.mark.parametrize("start", [FewestDiscs(4), FirstCorner(4), Gravity(), Banned()], ids=type)
def test_every_exact_agent_plays_by_the_variants_rules(start):
    for state in random_states(start, 2)[4:]:
        assert state.over == (state.winner is not None)
        if not state.over and state.empty_count <= 8:
            truth = true_scores(state)
            value, move = ttt.solve(state)
            assert value == truth[move] == max(truth.values())
            assert ttt.Perfect().scores(state) == ttt.Engine(None).scores(state) == truth
            assert truth[ttt.AlphaBeta(endgame=12)(state)] == value


def test_perfect_play_wins_a_won_game_of_fewest_discs():
    start = ttt.replay(FewestDiscs(4), "b1 a1 a2 c1").states[-1]
    assert set(ttt.simulate(start, 20, x=ttt.Perfect(), seed=1).winners) == {ttt.X}


def test_a_variant_may_end_sooner():
    ends = [game.states[-1] for game in ttt.simulate(FirstCorner(4), 50, seed=1)]
    assert all(end.winner == end.board[0, 0] for end in ends if end.bitboard.moves())
    assert any(end.bitboard.moves() for end in ends)


def test_a_variant_from_a_notebook_reaches_a_worker():
    class Local(ttt.Othello):
        @cached_property
        def winner(self):
            return self.board[0, 0].item() or super().winner

    here, there = (
        ttt.match(Local(4), ttt.Greedy(), ttt.Random(), 20, 0, 1, None, n) for n in (1, 2)
    )
    assert here.points.tolist() == there.points.tolist() and not there.forfeits


def test_a_variant_has_only_the_symmetries_and_the_heuristic_that_it_declares():
    class Mirrored(Gravity):
        declaration = ttt.Declaration(symmetries=[np.fliplr])

    starts = ttt.TicTacToe(), Gravity(), Banned(), Mirrored()
    orders = [symmetric_orders(start, usual_encoding(start)) for start in starts]
    assert [len({tuple(order) for order in each}) for each in orders] == [8, 1, 1, 2]
    assert set(ttt.AlphaBeta(1).scores(FewestDiscs().play("d3")).values()) == {0}
    assert ttt.AlphaBeta(1, ttt.heuristics.discs).search(FewestDiscs()).value == 300


def test_a_variant_keeps_the_look_but_not_the_reason_for_the_ending():
    board = ttt.play(FewestDiscs())
    for move in "e6 f4 e3 f6 g5 d6 e7 f5 c5".split():
        board.move(move)
    assert repr(board) == "<a board: White wins (Black 13, White 0).>"


def test_an_attribute_is_part_of_the_position():
    state = Banned((0, 0)).play("b2")
    assert state.ban == (0, 0) and len(state.moves()) == 7 and state != Banned().play("b2")
    for twin in pickle.loads(pickle.dumps(state)), copy.deepcopy(state):
        assert twin == state and (twin.ban, twin.plies) == ((0, 0), 1)

    result = ttt.match(Banned(), ttt.AlphaBeta(2), ttt.Random(), 10, seed=1, seconds=5)
    assert not result.forfeits and all((1, 1) not in game.moves[:4] for game in result.games)
