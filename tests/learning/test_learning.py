import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ttt
from tests.helpers import exact_chances, unfinished
from tests.own_games import Pig
from ttt import learning
from ttt.games.encodings import encodings_of, symmetric_orders
from ttt.learning import checkpoints, selfplay
from ttt.learning.learner import Learner
from ttt.learning.recipes import fit_phased

START = ttt.TicTacToe()


def encode(states, name):
    return encodings_of(states[0])[name].encode(states)


def stacks():
    layers = learning.keras.layers
    dense = layers.Dense
    return [
        ((9,), [dense(8, "relu"), layers.Dropout(0.5), dense(3, "softmax")]),
        ((3, 3), [layers.Flatten(), layers.Rescaling(0.5, -1), dense(6, "gelu"), dense(1, "tanh")]),
        (
            (27,),
            [
                dense(8, use_bias=False),
                layers.BatchNormalization(),
                layers.ReLU(),
                dense(3),
                layers.Softmax(),
            ],
        ),
        (
            (18,),
            [dense(5), layers.LeakyReLU(0.1), dense(4, "leaky_relu"), dense(4, "swish"), dense(1)],
        ),
        (
            (9,),
            [
                dense(5, "selu"),
                layers.BatchNormalization(),
                dense(4),
                layers.Activation("elu"),
                dense(3, "softmax"),
            ],
        ),
        ((9,), [dense(6), layers.ReLU(max_value=6), dense(5), layers.ReLU(0.7), dense(1)]),
        ((9,), [dense(6), layers.ReLU(negative_slope=0.2), dense(5), layers.PReLU(), dense(1)]),
        ((9,), [dense(6, layers.ReLU(1.5, negative_slope=0.1)), dense(4), layers.ELU(), dense(1)]),
    ]


@pytest.mark.parametrize("index", range(8))
def test_conversion_matches_keras(index):
    keras, dice = learning.keras, np.random.default_rng(0)
    shape, stack = stacks()[index]
    model = keras.Sequential([keras.Input(shape), *stack])
    model.set_weights(
        [
            dice.uniform(0.1, 1, w.shape) * (dice.choice([-1, 1], w.shape) if w.ndim > 1 else 1)
            for w in model.get_weights()
        ]
    )
    network, states = ttt.Network.from_keras(model), unfinished(START, 20)
    x = encode(states, network.encoding).reshape(-1, *shape)
    assert network.predict(states) == pytest.approx(model(x).numpy(), abs=1e-5)


def test_a_model_from_an_old_h5_file_is_converted(tmp_path):
    # Keras 2 wrote no InputLayer, and Keras 3 then gives the model's input an extra dimension.
    settings = {"name": "only", "units": 3, "activation": "softmax", "batch_input_shape": [None, 9]}
    chain = {"name": "old", "layers": [{"class_name": "Dense", "config": settings}]}
    kernel = np.random.default_rng(0).normal(size=(9, 3)).astype("float32")
    with pytest.importorskip("h5py").File(tmp_path / "old.h5", "w") as file:
        file.attrs["keras_version"], file.attrs["backend"] = "2.3.1", "tensorflow"
        file.attrs["model_config"] = json.dumps({"class_name": "Sequential", "config": chain})
        weights = file.create_group("model_weights")
        weights.attrs["layer_names"] = ["only"]
        only = weights.create_group("only")
        only.attrs["weight_names"] = ["kernel", "bias"]
        only["kernel"], only["bias"] = kernel, np.zeros(3, "float32")
    network = ttt.Network.from_keras(learning.keras.models.load_model(tmp_path / "old.h5"))
    expected = np.exp(kernel[4]) / np.exp(kernel[4]).sum()
    assert network.predict([START.play("b2")])[0] == pytest.approx(expected)


def test_models_that_cannot_be_converted_say_why():
    keras = learning.keras
    dense, start = keras.layers.Dense, keras.Input((9,))
    branched = keras.Model(start, dense(3, "softmax")(dense(9, "relu")(start) + start))
    models = {
        "not one chain": branched,
        "10 inputs": keras.Sequential([keras.Input((10,)), dense(3, "softmax")]),
        "ends in 3": keras.Sequential([keras.Input((9,)), dense(9, "softmax")]),
        r"ReLU\(threshold=0.5\)": keras.Sequential(
            [start, keras.layers.ReLU(threshold=0.5), dense(3)]
        ),
        r"ELU\(alpha=0.5\)": keras.Sequential([start, keras.layers.ELU(0.5), dense(3)]),
        "no Dense weights": keras.Sequential([dense(3)]),
        "LayerNormalization": keras.Sequential(
            [start, keras.layers.LayerNormalization(), dense(3)]
        ),
    }
    for why, model in models.items():
        with pytest.raises(ValueError, match=why):
            ttt.Network.from_keras(model)


@pytest.mark.parametrize("encoding", ["digits", "one-hot", "planes"])
def test_symmetries_are_the_boards_own(encoding):
    state = ttt.TicTacToe.from_text("XO. ..X ...")
    turns = [np.rot90(state.board, quarter) for quarter in range(4)]
    texts = [
        "".join(".XO"[cell] for cell in board.flat) for turn in turns for board in (turn, turn.T)
    ]
    expected = encode([ttt.TicTacToe.from_text(text) for text in texts], encoding)
    [x] = encode([state], encoding)
    orders = symmetric_orders(state, encodings_of(state)[encoding])
    assert set(map(tuple, x[orders])) == set(map(tuple, expected))


def test_training_on_random_games_beats_random_whoever_started():
    network = ttt.train(ttt.simulate(ttt.TicTacToe(first=ttt.O), 3000, seed=1), epochs=40, seed=1)
    assert exact_chances(START, network, ttt.X)[ttt.X] > 0.9
    assert exact_chances(START, network, ttt.O)[ttt.O] > 0.6


def test_training_on_othello_games():
    network = ttt.train(ttt.simulate(ttt.Othello(4), 3000, seed=1), hidden=(32,), epochs=10, seed=1)
    assert ttt.match(ttt.Othello(4), network, ttt.Random(), 200, seed=1).interval[0] > 0.6


def test_self_play_reaches_perfect_play():
    network = ttt.self_play(START, seed=1)
    assert not ttt.audit(START, network).blunders
    assert network.history[-1]["scores"]["random"][0] > 0.9 and network.history._repr_png_()


def test_an_interrupted_run_resumes_to_the_same_network(tmp_path, monkeypatch):
    plan = {"rounds": 4, "games": 60, "hidden": (16,), "opponents": {}, "seed": 1}
    start, saved = ttt.Othello(4), tmp_path / "run"
    whole, teach, calls = ttt.self_play(start, **plan), Learner.teach, []

    def failing(*args):
        calls.append(1)
        if len(calls) == 3:
            raise KeyboardInterrupt
        return teach(*args)

    monkeypatch.setattr("ttt.learning.learner.Learner.teach", failing)
    monkeypatch.setattr(selfplay, "SAVE_EVERY", 0)
    with pytest.raises(KeyboardInterrupt):
        ttt.self_play(start, checkpoint=saved, **plan)
    resumed = ttt.self_play(start, checkpoint=saved, **plan)
    assert len(calls) == 5 and resumed.scores(start) == pytest.approx(whole.scores(start), abs=1e-5)
    with pytest.raises(ValueError, match="another run"):
        ttt.self_play(start, checkpoint=saved, **plan | {"rounds": 5})
    saved.write_text("my thesis")
    with pytest.raises(ValueError, match="not a checkpoint"):
        ttt.self_play(start, checkpoint=saved, **plan)
    assert saved.read_text() == "my thesis"


def test_further_training_starts_from_the_values_that_were_saved(monkeypatch):
    monkeypatch.setattr("ttt.learning.learner.Learner.teach", lambda *_: None)
    shipped, states = ttt.load_network("othello-selfplay"), unfinished(ttt.Othello(), 1)
    same = ttt.self_play(ttt.Othello(), rounds=1, games=1, network=shipped, opponents={})
    assert same.predict(states) == pytest.approx(shipped.predict(states), abs=1e-5)


def test_self_plays_endgame_is_checked():
    with pytest.raises(ValueError, match="from 0 to 12"):
        ttt.self_play(ttt.Othello(), endgame=30)
    with pytest.raises(ValueError, match="built-in games, not Pig"):
        ttt.self_play(Pig(), endgame=4)


def test_fitting_finds_that_x_squares_are_bad():
    assert max(fit_phased(rounds=1, games=400)["x_squares"][2:5]) < 0


@given(st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_checkpoint_is_refused_or_unharmed(tmp_path_factory, where, junk, cut):
    path, arrays = tmp_path_factory.mktemp("damaged") / "run", [np.arange(n) for n in (1, 2, 3)]
    checkpoints.save(path, checkpoints.Run({}, seed=1, rounds_done=2), arrays)
    at = int(where * len(data := path.read_bytes()))
    path.write_bytes(data[:at] + junk + (b"" if cut else data[at + len(junk) :]))
    try:
        run, found = checkpoints.resume(path, {}, 1)
    except ValueError as error:
        assert "is damaged" in str(error)
    else:
        assert run.rounds_done == 2 and [a.tolist() for a in found] == [a.tolist() for a in arrays]


def test_a_list_of_games_trains_as_the_games_do():
    games, states = ttt.simulate(ttt.TicTacToe(), 30, seed=0), [ttt.TicTacToe().play("b2")]
    a, b = (ttt.train(each, hidden=(8,), epochs=1, seed=0) for each in (games, list(games)))
    assert np.allclose(a.predict(states), b.predict(states))
    with pytest.raises(ValueError, match="one game"):
        ttt.train([*games, *ttt.simulate(ttt.TicTacToe(4), 1)])
