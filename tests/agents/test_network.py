import io
import json
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ttt
from tests.helpers import ROOT, exact_chances, plain, unfinished

SHIPPED = "tictactoe-random", "tictactoe-selfplay", "othello-selfplay"


def invented(game, encoding, widths, activation):
    dice = np.random.default_rng(0)
    names = [activation] * (len(widths) - 2) + ["softmax" if widths[-1] == 3 else "tanh"]
    shapes = zip(widths, widths[1:], names)
    layers = [
        (dice.normal(size=(a, b)) / a**0.5, dice.normal(size=b), name) for a, b, name in shapes
    ]
    return ttt.Network(layers, game, encoding, "expected")


@pytest.mark.parametrize("first", [ttt.X, ttt.O])
def test_shipped_tictactoe_networks_reach_their_marks(first):
    start = ttt.TicTacToe(first=first)
    for name, marks in {
        "tictactoe-random": (0.96, 0.70),
        "tictactoe-selfplay": (0.98, 0.88),
    }.items():
        for side, mark in zip((first, 3 - first), marks):
            assert exact_chances(start, ttt.load_network(name), side)[side] >= mark
    assert not ttt.audit(start, ttt.load_network("tictactoe-selfplay")).blunders


def test_the_shipped_othello_network_beats_the_best_hand_made_heuristic():
    agent = ttt.AlphaBeta(2, ttt.load_network("othello-selfplay").value)
    assert ttt.match(ttt.Othello(), agent, ttt.AlphaBeta(2), 100, 4, seed=1).interval[0] > 0.6


@pytest.mark.parametrize(
    "network",
    [
        invented(ttt.TicTacToe(), "digits", (9, 7, 5, 3), "tanh"),
        invented(ttt.TicTacToe(first=ttt.O), "one-hot", (27, 33, 1), "sigmoid"),
        invented(ttt.TicTacToe(), "planes", (18, 3), "relu"),
        invented(ttt.TicTacToe(), "planes", (18, 4, 3), "gelu"),  # the kernels lack this one
        invented(ttt.Othello(6), "planes", (144, 40, 9, 3), "relu"),
        invented(ttt.TicTacToe(8, 3), "one-hot", (192, 6, 5, 1), "linear"),  # over 64 bits
        ttt.load_network("othello-selfplay"),
    ],
)
def test_the_compiled_network_matches_numpy(network):
    for state in unfinished(network.game, 10):
        for depth in (1, 2):
            fast, slow = (ttt.AlphaBeta(depth, v) for v in (network.value, plain(network.value)))
            assert fast.scores(state) == pytest.approx(slow.scores(state), abs=2e-5)
        assert network.value(state, ttt.X) == -network.value(state, ttt.O)


def test_a_compiled_value_does_not_depend_on_what_was_asked_before():
    tired, fresh = (ttt.load_network("othello-selfplay").value for _ in range(2))
    *others, state = unfinished(ttt.Othello(), 20)
    for other in others:
        ttt.AlphaBeta(4, tired)(other)
    for depth in (1, 2):
        assert ttt.Minimax(depth, tired).scores(state) == ttt.Minimax(depth, fresh).scores(state)


def test_explore_takes_the_next_best():
    state = ttt.TicTacToe().play("a1").play("b1")
    scores = ttt.load_network(SHIPPED[0]).scores(state)
    best, second = sorted(scores, key=scores.get, reverse=True)[:2]
    restless = ttt.load_network(SHIPPED[0], explore=0.25)
    moves = [restless(state) for _ in range(1000)]
    assert set(moves) == {best, second} and 200 < moves.count(second) < 300


@pytest.mark.parametrize("name", SHIPPED)
def test_saving_and_pickling_keep_a_network_whole(name, tmp_path):
    network = ttt.load_network(name)
    network.save(tmp_path / "no suffix")
    for twin in (ttt.load_network(tmp_path / "no suffix"), pickle.loads(pickle.dumps(network))):
        assert twin.scores(network.game) == network.scores(network.game)
        assert ttt.AlphaBeta(1, twin.value)(network.game) in network.game.moves()


def test_format_1_still_opens(tmp_path):
    """Written out by hand, so that this keeps describing files that users already have."""
    about = {"format": 1, "game": "TicTacToe", "rules": {"size": 3, "k": 3, "reverse": False}}
    about |= {"encoding": "digits", "rule": "expected", "activations": ["linear"]}
    weights = np.arange(9.0).reshape(9, 1) / 10
    np.savez(tmp_path / "old.npz", about=json.dumps(about), weights0=weights, biases0=[0.0])
    scores = ttt.load_network(tmp_path / "old.npz").scores(ttt.TicTacToe())
    assert list(scores.values()) == pytest.approx(weights.ravel())

    np.savez(tmp_path / "new.npz", about=json.dumps(about | {"format": 2}))
    np.savez(tmp_path / "short.npz", about=json.dumps(about), weights0=weights[1:], biases0=[0.0])
    np.savez(tmp_path / "other.npz", weights)
    (tmp_path / "text.npz").write_text("hello")
    causes = {
        "new": "format is 2",
        "short": "do not fit",
        "other": "from_keras",
        "text": "not an .npz",
    }
    for name, why in causes.items():
        with pytest.raises(ValueError, match=why):
            ttt.load_network(tmp_path / f"{name}.npz")
    with pytest.raises(FileNotFoundError, match="tictactoe-random"):
        ttt.load_network("nothing")


@given(st.floats(0, 1), st.binary(max_size=8), st.booleans())
def test_a_damaged_file_is_refused_or_unharmed(tmp_path_factory, where, junk, cut):
    data = io.BytesIO((ROOT / "ttt/models/tictactoe-selfplay.npz").read_bytes())
    data.seek(int(where * len(data.getvalue())))
    data.truncate() if cut else data.write(junk)
    (path := tmp_path_factory.mktemp("damaged") / "a.npz").write_bytes(data.getvalue())
    try:
        scores = ttt.load_network(path).scores(ttt.TicTacToe())
    except ValueError as error:
        assert "not a usable network" in str(error)
    else:
        assert scores == ttt.load_network(SHIPPED[1]).scores(ttt.TicTacToe())


@pytest.mark.parametrize("state", [ttt.TicTacToe(4), ttt.TicTacToe(reverse=True), ttt.Othello()])
def test_a_network_refuses_another_game(state):
    network = ttt.load_network(SHIPPED[0])
    for agent in (network, ttt.AlphaBeta(2, network.value)):
        with pytest.raises(ValueError, match="plays TicTacToe"):
            agent(state)


def test_a_costly_network_looks_at_the_clock_more_often(monkeypatch):
    network = invented(ttt.Othello(), "planes", (256, 1024, 1024, 1), "relu")
    agent, looks = ttt.AlphaBeta(4, network.value), []
    agent(ttt.Othello())
    monkeypatch.setattr("ttt.clock.now", lambda: looks.append(1) or 0.0)
    assert agent.search(ttt.Othello()).nodes < 16 * len(looks)


def test_weights_cannot_be_edited_behind_the_kernels_copy():
    network = ttt.load_network(SHIPPED[0])
    with pytest.raises(ValueError, match="read-only"):
        network.layers[0].weights[0] = 0
    assert network.predict([]).shape == (0, 3)


@given(
    st.sampled_from(["format", "game", "rules", "encoding", "rule", "activations"]),
    st.none() | st.integers(2) | st.text(max_size=4) | st.lists(st.integers() | st.just("relu")),
)
def test_a_wrong_description_is_refused(tmp_path_factory, field, value):
    saved = dict(np.load(ROOT / "ttt/models/tictactoe-selfplay.npz"))
    saved["about"] = json.dumps(json.loads(saved["about"].item()) | {field: value})
    np.savez(path := tmp_path_factory.mktemp("wrong") / "a.npz", **saved)
    with pytest.raises(ValueError, match="not a usable network|a game of your own"):
        ttt.load_network(path)


def test_encode_gives_a_row_of_floats_for_each_state():
    states = [ttt.TicTacToe(), ttt.TicTacToe.from_text("XX. .O. ...")]
    signs = ttt.encode(states, "signs")
    assert signs.dtype == np.float32 and signs.tolist() == [[0] * 9, [1, 1, 0, 0, -1, 0, 0, 0, 0]]
    assert np.flatnonzero(ttt.encode(states, "planes")[1]).tolist() == [4, 9, 10]
    with pytest.raises(ValueError, match="one of .*signs"):
        ttt.encode(states, "sign")
    with pytest.raises(ValueError, match="one size"):
        ttt.encode([ttt.TicTacToe(), ttt.TicTacToe(4)], "signs")
