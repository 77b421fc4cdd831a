import pickle

import numpy as np
import pytest

import ttt
from tests.helpers import random_states
from ttt import heuristics as h


def test_lines():
    assert h.lines(ttt.TicTacToe.from_text("X.. .OO .OO", ttt.X), ttt.O) == 39
    assert h.lines(ttt.TicTacToe.from_text("X.. .OO .OO", ttt.O, reverse=True), ttt.O) == -39
    assert h.lines(ttt.TicTacToe.from_text("XXX ... ...", ttt.O), ttt.X) == 105
    assert h.lines(ttt.TicTacToe(19, 5).play("j10"), ttt.X) == 20


def test_isolation_heuristics_follow_their_definitions():
    def compass(state, player):
        (row, col), moves = state.location(player), state.moves_for(player)
        return len({(int((r - row) / 2), int((c - col) / 2)) for r, c in moves})

    def distance(state, player):
        return sum((n - 3) ** 2 for n in state.location(player))

    for state in random_states(ttt.Isolation().play("a1").play("d4"), 8):
        for me, you in (1, 2), (2, 1):
            own, opp = len(state.moves_for(me)), len(state.moves_for(you))
            expected = {
                h.zero: 0,
                h.own_moves: own,
                h.mobility: own - opp,
                h.aggressive: own - opp**2,
                h.defensive: own**2 - opp,
                h.liberties: compass(state, me) - compass(state, you),
                h.center: distance(state, you) - distance(state, me),
            }
            assert {each: each(state, me) for each in expected} == expected


@pytest.mark.parametrize("size", [4, 6, 8])
def test_othello_features_follow_their_definitions(size):
    def figures(state, player):
        board, last = state.board, size - 1
        cells = dict(np.ndenumerate(board))
        mine = [at for at in cells if cells[at] == player]
        corners = [(r, c) for r in (0, last) for c in (0, last)]
        gaps = [(abs(r - a), abs(c - b)) for r, c in mine for a, b in corners if not board[a, b]]
        return {
            "discs": len(mine),
            "mobility": len(state.moves_for(player)),
            "corners": len(set(mine) & set(corners)),
            "x_squares": gaps.count((1, 1)),
            "c_squares": gaps.count((0, 1)) + gaps.count((1, 0)),
            "edges": sum(bool({0, last} & set(at)) and at not in corners for at in mine),
            "frontier": sum(
                0 in board[max(r - 1, 0) : r + 2, max(c - 1, 0) : c + 2] for r, c in mine
            ),
        }

    for state in random_states(ttt.Othello(size), 3):
        x, o = figures(state, ttt.X), figures(state, ttt.O)
        lead = {name: x[name] - o[name] for name in x}
        assert lead.items() <= h.features(state, ttt.X).items()
        assert h.discs(state, ttt.O) == -100 * lead["discs"]
        assert h.discs_and_moves(state, ttt.X) == (lead["discs"] + lead["mobility"]) / 2
        weights = {"mobility": 0.25, "corners": 0.5, "x_squares": -0.5, "c_squares": -0.15}
        assert h.corners(state, ttt.X) == pytest.approx(
            sum(w * lead[n] for n, w in weights.items())
        )


def test_a_stable_disc_never_turns():
    from ttt.games.othello.bitboard import stable_discs

    found = 0
    for game in ttt.simulate(ttt.Othello(), 40, seed=1):
        for state in game.states[35::5]:
            safe = state.grid.squares.listed(stable_discs(state.bitboard.own, state.grid.area))
            found += len(safe)
            assert all(game.states[-1].board[at] == state.player for at in safe)
    assert found > 500


def test_a_students_weights():
    table = np.arange(64).reshape(8, 8)
    mine = pickle.loads(pickle.dumps(h.weighted(squares=table, discs=[0, 60])))
    for state in random_states(ttt.Othello(), 1):
        sides = (state.board == 1).astype(int) - (state.board == 2)
        assert mine(state, ttt.X) == pytest.approx((sides * (table + abs(sides).sum() - 4)).sum())
    for bad in ({"corner": 1}, {"squares": [[1]]}, {"discs": "a"}, {"discs": []}, {}):
        with pytest.raises(ValueError):
            h.weighted(**bad)


@pytest.mark.parametrize(
    "rival", [h.discs, h.mobility, h.discs_and_moves, h.corners, h.weighted_squares], ids=repr
)
def test_phased_beats_the_others(rival):
    result = ttt.match(ttt.Othello(), ttt.AlphaBeta(4), ttt.AlphaBeta(4, rival), 100, 4, seed=1)
    assert result.interval[0] > 0.5
