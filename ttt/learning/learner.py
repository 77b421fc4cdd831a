"""A dense Keras network with its optimiser, taught one pass at a time."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ttt import learning
from ttt.agents import encodings
from ttt.agents.layers import Layer
from ttt.agents.network import Network
from ttt.arguments import whole


def symmetries(size: int, encoding: str, inputs: int) -> Any:
    """For each of the board's eight turns and reflections, the order to put the inputs in."""
    if encoding == "one-hot":
        index, axes = np.arange(inputs).reshape(size, size, 3), (0, 1)
    else:
        index, axes = np.arange(inputs).reshape(-1, size, size), (1, 2)
    turns = [np.rot90(index, quarter, axes) for quarter in range(4)]
    return np.array([each.ravel() for turn in turns for each in (turn, np.flip(turn, axes[0]))])


class Learner:
    """With three outputs it learns the chance of each result; with one, the expected result."""

    def __init__(
        self, game: Any, encoding: str, hidden: Sequence[int], outputs: int, seed: int
    ) -> None:
        inputs = encodings.widths(game)[encoding]
        units = [whole("a hidden layer's width", n, 1, 4096) for n in hidden] + [outputs]
        keras, tf = learning.keras, learning._tensorflow()
        self.game, self.encoding = game, encoding
        self.activations = ["relu"] * len(hidden) + ["softmax" if outputs == 3 else "tanh"]
        self.orders = symmetries(game.size, encoding, inputs)
        self.model = keras.Sequential([keras.Input((inputs,))])
        for index, (width, activation) in enumerate(zip(units, self.activations)):
            start = keras.initializers.GlorotUniform((seed + index) % 2**31)
            self.model.add(keras.layers.Dense(width, activation, kernel_initializer=start))
        self.optimizer = keras.optimizers.Adam()
        if outputs == 1:  # in self-play, Muon learns as much as Adam from a quarter of the games
            last = [self.model.layers[-1].name]
            self.optimizer = keras.optimizers.Muon(
                weight_decay=0.02, adam_weight_decay=0.0, momentum=0.9, exclude_layers=last
            )
        self.optimizer.build(self.model.trainable_variables)

        def cross_entropy(y: Any, guesses: Any) -> Any:
            if outputs == 3:
                return keras.losses.categorical_crossentropy(y, guesses)
            # Read as a chance of winning, 98% against 99% matters; squared error hardly sees it.
            chances = tf.clip_by_value((1 + y) / 2, 0, 1), (1 + guesses) / 2
            return keras.losses.binary_crossentropy(*chances)

        # model.fit would do, but it spends longer setting up each call than these passes take.
        def run(x: Any, y: Any, weights: Any, batch: Any) -> Any:
            total, variables = 0.0, self.model.trainable_variables
            for first in tf.range(0, tf.shape(x)[0], batch):
                rows = slice(first, first + batch)
                with tf.GradientTape() as tape:
                    guesses = self.model(tf.cast(x[rows], "float32"), training=True)
                    loss = tf.reduce_mean(cross_entropy(y[rows], guesses) * weights[rows])
                self.optimizer.apply(tape.gradient(loss, variables), variables)
                total += loss
            return total / tf.cast((tf.shape(x)[0] + batch - 1) // batch, "float32")

        shapes = (None, inputs), (None, outputs), (None,), ()
        kinds = "uint8", "float32", "float32", "int32"
        self._run = tf.function(run, list(map(tf.TensorSpec, shapes, kinds)))

    def teach(self, x: Any, y: Any, weights: Any, batch: int, rate: float, dice: Any) -> float:
        """One pass over the examples, shuffled, each turned or reflected at random."""
        order = dice.permutation(len(x))
        x, again = x[order], dice.permutation(len(x))
        for part, turn in zip(np.array_split(x, 8), self.orders):
            part[:] = part.take(turn, axis=1)
        self.optimizer.learning_rate = rate
        return float(self._run(x[again], y[order[again]], weights[order[again]], batch))

    @property
    def variables(self) -> list[Any]:
        """Everything that training changes."""
        return [*self.model.variables, *self.optimizer.variables]

    def network(self, rule: str, history: Any = None) -> Network:
        arrays = self.model.get_weights()
        layers = list(map(Layer, arrays[0::2], arrays[1::2], self.activations))
        return Network(layers, self.game, self.encoding, rule, history=history)
