"""Networks for Isolation, and for games of one's own."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

import ttt
from tests.core.trees import expected_result
from tests.helpers import ROOT, reachable, unfinished
from tests.own_games import ConnectFour, Mancala, Nim, Pig
from ttt import learning
from ttt.games.encodings import encodings_of, symmetric_orders, usual_encoding

QUICK = {"rounds": 1, "games": 5, "hidden": (8,), "opponents": {}, "seed": 1}


@pytest.mark.parametrize(
    ("start", "encoding", "rounds"),
    [
        (ConnectFour(), "planes-and-turn", 12),
        (Mancala(), "digits-and-turn", 6),
        (Pig().play("roll"), "declared", 6),
        (ttt.Isolation(5), "planes", 4),
    ],
    ids=lambda each: type(each).__name__,
)
def test_self_play_learns_and_the_network_survives_a_file(start, encoding, rounds, tmp_path):
    network = ttt.self_play(start, rounds=rounds, opponents={}, seed=1)
    assert network.encoding == encoding
    assert ttt.match(start, network, ttt.Random(), 100, seed=1).score > 0.75
    network.save(tmp_path / "net.npz")
    loaded = ttt.load_network(tmp_path / "net.npz", game=start)
    for state in unfinished(start, 10):
        assert loaded.value(state, ttt.X) == network.value(state, ttt.X)
        assert loaded.value(state, ttt.O) == pytest.approx(-network.value(state, ttt.X))


@pytest.mark.parametrize("start", [Mancala(), Pig(), ttt.Isolation(4)], ids=repr)
def test_training_on_random_games_beats_random(start):
    network = ttt.train(ttt.simulate(start, 1000, seed=1), hidden=(32,), epochs=30, seed=1)
    assert ttt.match(start, network, ttt.Random(), 200, seed=1).interval[0] > 0.55


def test_further_training_starts_from_the_same_function_whatever_the_scaling(monkeypatch):
    first = ttt.self_play(Pig(), **QUICK)
    monkeypatch.setattr("ttt.learning.selfplay.LEARNING_RATE", 0.0)
    second = ttt.self_play(Pig(), network=first, **QUICK)
    assert second.scores(Pig(total=9)) == pytest.approx(first.scores(Pig(total=9)), abs=1e-5)


def model_of(inputs):
    keras = learning.keras
    return keras.Sequential([keras.Input((inputs,)), keras.layers.Dense(1, "tanh")])


@pytest.mark.parametrize(
    ("inputs", "encoding"),
    [
        (20, "digits"),
        (21, "digits-and-turn"),
        (40, "planes"),
        (60, "one-hot"),
        (61, "planes-and-turn"),
    ],
)
def test_a_keras_model_reads_a_board_of_any_shape(inputs, encoding):
    model, state = model_of(inputs), ConnectFour().play(0).play(1).play(1)
    network = ttt.Network.from_keras(model, game=ConnectFour())
    cells = np.ravel(state.board)
    row, side = {
        "digits": (cells, ttt.X),
        "digits-and-turn": ([*cells, 0], ttt.X),
        "planes": ([*(cells == 2), *(cells == 1)], ttt.O),
        "one-hot": (np.eye(3)[cells].ravel(), ttt.X),
        "planes-and-turn": ([*(cells == 2), *(cells == 1), *[0] * 21], ttt.O),
    }[encoding]
    assert network.encoding == encoding
    expected = model(np.array([row], "float32")).numpy().item()
    assert network.value(state, side) == pytest.approx(expected, abs=1e-5)

    mirrored = replace(state, board=tuple(row[::-1] for row in state.board))
    own = encodings_of(state)[encoding]
    [as_it_is, in_the_mirror] = own.encode([state])[0][symmetric_orders(state, own)].tolist()
    assert [as_it_is, in_the_mirror] == own.encode([state, mirrored]).tolist()


def test_no_symmetry_is_used_unless_it_is_declared():
    assert len(symmetric_orders(Mancala(), usual_encoding(Mancala()))) == 1

    class Turned(ConnectFour):
        declaration = ttt.Declaration(symmetries=[np.transpose])

    with pytest.raises(ValueError, match=r"the symmetry transpose must .* \(4, 5\)"):
        ttt.self_play(Turned(), **QUICK)


def test_a_value_before_a_roll_is_the_average_over_it():
    network, rolling = ttt.Network.from_keras(model_of(3), game=Pig()), Pig(total=10).play("roll")
    after = [network.value(rolling.play(face), ttt.X) for face in range(1, 7)]
    assert after[-1] == 1 and network.value(rolling, ttt.X) == pytest.approx(np.mean(after))


def test_a_network_knows_its_game_by_name_and_shape(tmp_path):
    network, path = ttt.Network.from_keras(model_of(8), game=Mancala()), tmp_path / "net.npz"
    network.save(path)
    run_again = runpy.run_path(ROOT / "tests/own_games.py")["Mancala"]  # as a cell may be
    assert network.scores(run_again()) == network.scores(Mancala())
    with pytest.raises(ValueError, match=r"game=Mancala\(\)"):
        ttt.load_network(path)
    for other in (ConnectFour(), Mancala(((2, 0), (2, 0))), ttt.TicTacToe()):
        with pytest.raises(ValueError, match=r"plays Mancala\(board=2×4\), not "):
            ttt.load_network(path, game=other)


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"hidden": 64}, r"hidden must be a list .* \[64\]"),
        ({"opponents": [ttt.Random()]}, "opponents must be a dict of names and agents"),
        ({"network": "tictactoe-selfplay"}, r"ttt.load_network\('tictactoe-selfplay'\)"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_named(arguments, why):
    with pytest.raises(TypeError, match=why):
        ttt.self_play(ttt.TicTacToe(), **arguments)


def test_a_game_that_a_network_cannot_see_is_told_what_to_add():
    with pytest.raises(ValueError, match="give it a `board` of numbers, or declare its inputs"):
        ttt.self_play(Nim())
    with pytest.raises(TypeError, match="hidden must be a list"):
        ttt.train(ttt.simulate(Mancala(), 2), hidden=64)


def test_a_run_may_be_carried_on_against_other_opponents(tmp_path):
    plan = QUICK | {"rounds": 2, "checkpoint": tmp_path / "run"}

    def stops_in_the_second_round(state):
        if (tmp_path / "run").exists():
            raise KeyboardInterrupt
        return state.moves()[0]

    with pytest.raises(KeyboardInterrupt):
        ttt.self_play(ttt.TicTacToe(), **plan | {"opponents": {"old": stops_in_the_second_round}})
    history = ttt.self_play(ttt.TicTacToe(), **plan | {"opponents": {"new": ttt.Random()}}).history
    assert [list(point["scores"]) for point in history] == [["old"], ["new"]]
    assert history._repr_png_()[0].startswith(b"\x89PNG")


def test_a_checkpoint_is_refused_once_the_rules_have_changed(tmp_path, monkeypatch):
    plan = {"rounds": 1, "games": 5, "hidden": [4], "opponents": {}, "checkpoint": tmp_path / "run"}
    first = ttt.self_play(ConnectFour(), **plan)
    assert (ttt.self_play(ConnectFour(), **plan).layers[0].weights == first.layers[0].weights).all()

    usual = ConnectFour.winner.fget
    reversed_result = property(lambda state: {1: 2, 2: 1}.get(usual(state), usual(state)))
    monkeypatch.setattr(ConnectFour, "winner", reversed_result)
    with pytest.raises(ValueError, match="whose game had other rules"):
        ttt.self_play(ConnectFour(), **plan)


@pytest.mark.parametrize(("encoding", "squares"), [("signs", (0, 1, -1)), ("digits", (0, 1, 2))])
def test_a_model_that_reads_signs_is_not_taken_to_read_digits(encoding, squares):
    keras, states = ttt.learning.keras, sorted(reachable(ttt.TicTacToe()), key=repr)
    inputs = np.array([np.take(squares, state.board.ravel()) for state in states], "float32")
    results = np.array([expected_result(state, ttt.X) for state in states], "float32")
    keras.utils.set_random_seed(0)
    layers = keras.layers.Dense(64, "relu"), keras.layers.Dense(1, "tanh")
    model = keras.Sequential([keras.Input((9,)), *layers])
    model.compile(keras.optimizers.Adam(0.02), "mse")
    model.fit(inputs, results, epochs=25, batch_size=256, verbose=0)

    if encoding == "signs":
        with pytest.raises(ValueError, match='seems to read .* Give encoding="signs"'):
            ttt.Network.from_keras(model)
    network = ttt.Network.from_keras(model, encoding="signs" if encoding == "signs" else None)
    assert network.encoding == encoding
    assert network.predict(states) == pytest.approx(np.asarray(model(inputs)), abs=1e-4)
