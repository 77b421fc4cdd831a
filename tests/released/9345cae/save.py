"""Saves the networks and journals in this folder. Run it with the released library on the path."""

import json
from pathlib import Path

import ttt
from ttt.__main__ import main
from ttt.learning import keras

HERE = Path(__file__).parent
TOURNAMENTS = {
    "othello": "--size 6 --games 4 --seconds 1",
    "isolation": "--game isolation --size 5 --games 2 --opening 1 --seed 7",
    "tictactoe": "--game tictactoe --size 4 --k 3 --reverse --games 2 --seconds 0.5",
}


def networks():
    dense = keras.layers.Dense
    model = keras.Sequential([keras.Input((16,)), dense(5, "gelu"), dense(3, "softmax")])
    yield "digits", ttt.Network.from_keras(model, game=ttt.TicTacToe(4, 3, reverse=True))
    yield "one-hot", ttt.train(ttt.simulate(ttt.TicTacToe(), 300, seed=1), hidden=(8,), seed=1)
    yield "planes", ttt.self_play(ttt.Othello(4), rounds=2, games=50, hidden=(8,), seed=1)


if __name__ == "__main__":
    answers = {}
    for name, network in networks():
        network.save(HERE / f"{name}.npz")
        game = ttt.simulate(network.game, 1, seed=1)[0]
        answers[name] = {
            "game": repr(network.game),
            "rule": network.rule,
            "moves": str(game),
            "outputs": network.predict(game.states).tolist(),
            "scores": [list(network.scores(state).values()) for state in game.states[:-1]],
        }
    (HERE / "networks.json").write_text(json.dumps(answers) + "\n")
    for name, flags in TOURNAMENTS.items():
        main(["tournament", str(HERE / "submissions"), "--out", str(HERE / name), *flags.split()])
        (HERE / name / "standings.html").unlink()
        (HERE / name / "flags.txt").write_text(flags + "\n")
