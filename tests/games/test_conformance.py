"""What every game must do, the built-in ones and a student's alike."""

import copy
import pickle

import numpy as np
import pytest

import ttt
from tests.helpers import Row, random_states
from ttt.games.base import BUILT_IN as registered

BUILT_IN = [
    *(game() for game in registered.values()),
    ttt.TicTacToe(4, 3, reverse=True, first=ttt.O),
    ttt.TicTacToe(7, 4),
    ttt.TicTacToe(8, 4),
    ttt.TicTacToe(19, 5),
    ttt.Isolation(3),
    ttt.Isolation(8),
    ttt.Othello(4),
    ttt.Othello(6),
]
EVERY = pytest.mark.parametrize("start", [*BUILT_IN, Row()], ids=lambda s: repr(s)[:30])


@EVERY
def test_states_keep_the_contract(start):
    for state in random_states(start, 3):
        moves = state.moves()
        assert state.over == (state.winner is not None) == (not moves)
        assert moves == sorted(moves)
        for twin in (pickle.loads(pickle.dumps(state)), copy.deepcopy(state)):
            assert twin == state and hash(twin) == hash(state)
        if state.over:
            assert (
                state.utility(ttt.X) == -state.utility(ttt.O) == {1: 1, 2: -1, 0: 0}[state.winner]
            )
        else:
            before = state.board.copy()
            assert state.play(moves[-1]).player == 3 - state.player
            assert (state.board == before).all()
            with pytest.raises(ValueError, match="not over"):
                state.utility(ttt.X)
    assert state._repr_png_()[0].startswith(b"\x89PNG")


@EVERY
def test_every_general_agent_and_the_arena_work(start):
    agents = ttt.Minimax(1), ttt.AlphaBeta(1), ttt.MCTS(20), ttt.AlphaBeta(nodes=50)
    for agent in agents:
        assert agent(start) in start.moves()
        assert list(agent.scores(start)) == start.moves()
    result = ttt.match(start, agents[1], ttt.Random(), games=2, opening=1)
    assert all(game.states[-1].over for game in result.games)
    assert ttt.play(start).state == start


@EVERY
def test_simulated_games_replay_to_their_results(start):
    games = ttt.simulate(start, 30, seed=1)
    assert [game.winner for game in games] == games.winners.tolist()
    assert [len(game.moves) for game in games] == games.lengths.tolist()


@pytest.mark.parametrize("start", BUILT_IN, ids=lambda s: repr(s)[:30])
def test_text_round_trips_and_states_are_frozen(start):
    rules = {"k": start.k, "reverse": start.reverse} if isinstance(start, ttt.TicTacToe) else {}
    for state in random_states(start, 2)[::-3]:
        twin = type(start).from_text(str(state), **rules)
        assert twin == state == eval(repr(state), {type(start).__name__: type(start)})
        assert state.over == state.bitboard.over()
        assert twin.winner == state.winner and twin.last_move is None
        assert state.moves_for(state.player) == [m for m in state.moves() if m != ttt.PASS]
    with pytest.raises(AttributeError):
        start.player = ttt.O
    with pytest.raises(ValueError, match="read-only"):
        start.board[0, 0] = 1
    assert start.play(np.array(start.moves()[0])) == start.play(start.moves()[0])
