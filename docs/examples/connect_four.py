"""Connect Four, with a convolutional network whose two heads guide tree search, as in lesson 13.

model = new_model()
learn(model, games=100)  # about a minute
model.save("connect_four.keras")
agent = guided_by(keras.saving.load_model("connect_four.keras"))
board = ttt.play(ConnectFour(), o=agent)  # and afterwards, ttt.review(board.game, agent)
"""

import random
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

import ttt
from ttt.learning import keras

ROWS, COLUMNS = 6, 7


@dataclass(frozen=True)
class ConnectFour(ttt.State):
    board: tuple = ((0,) * COLUMNS,) * ROWS
    player: int = ttt.X
    winner: int | None = None

    def moves(self):
        return [] if self.over else [col for col in range(COLUMNS) if not self.board[0][col]]

    def play(self, col):
        rows = [list(row) for row in self.board]
        row = max(row for row in range(ROWS) if not rows[row][col])
        rows[row][col] = self.player
        winner = None if 0 in rows[0] else ttt.DRAW
        for down, right in (0, 1), (1, 0), (1, 1), (1, -1):
            line = [(row + n * down, col + n * right) for n in range(-3, 4)]
            marks = [str(rows[r][c]) for r, c in line if 0 <= r < ROWS and 0 <= c < COLUMNS]
            if str(self.player) * 4 in "".join(marks):
                winner = self.player
        return ConnectFour(tuple(map(tuple, rows)), 3 - self.player, winner)


def new_model():
    inputs = keras.Input((2 * ROWS * COLUMNS,))  # the mover's discs, and then the opponent's
    x = keras.layers.Permute((2, 3, 1))(keras.layers.Reshape((2, ROWS, COLUMNS))(inputs))
    for _ in range(3):
        x = keras.layers.Conv2D(24, 3, padding="same", activation="relu")(x)
    x = keras.layers.Flatten()(x)
    policy = keras.layers.Dense(COLUMNS, "softmax")(x)
    value = keras.layers.Dense(1, "tanh")(keras.layers.Dense(32, "relu")(x))
    model = keras.Model(inputs, [policy, value])
    model.compile("adam", ["categorical_crossentropy", "mse"])
    return model


def guided_by(model, simulations=100):
    @lru_cache(maxsize=100_000)  # one call gives both the priors and the value
    def predict(state):
        policy, value = model.predict_on_batch(ttt.encode([state], "planes"))
        return dict(enumerate(policy[0])), value.item()

    def heuristic(state, player):
        return predict(state)[1] * (1 if player == state.player else -1)

    return ttt.MCTS(simulations, heuristic, priors=lambda state: predict(state)[0])


def learn(model, games, teacher=ttt.MCTS(200)):
    """Fit the model to a search's visits and results. Later, `guided_by(model)` can teach it."""
    states, policies, results = [], [], []
    for _ in range(games):
        state, first = ConnectFour(), len(states)
        while not state.over:
            shares = teacher.scores(state)
            states.append(state)
            policies.append([shares.get(col, 0) for col in range(COLUMNS)])
            state = state.play(random.choices(list(shares), [s**2 for s in shares.values()])[0])
        results += [state.utility(each.player) for each in states[first:]]
    targets = [np.array(policies), np.array(results)]
    model.fit(ttt.encode(states, "planes"), targets, epochs=10, verbose=0)
