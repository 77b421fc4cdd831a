"""A dense network as an agent, as a heuristic, and as a file. Playing needs NumPy alone."""

import io
import json
import random
import threading
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.resources import files as package_files
from pathlib import Path
from typing import Any

import numpy as np

from ttt import files, kernels
from ttt.agents import encodings, layers
from ttt.agents.base import Scorer, best_moves, require_turn
from ttt.agents.layers import Layer
from ttt.arguments import number
from ttt.games.othello import Othello
from ttt.games.state import Move, State, opponent, require_state
from ttt.games.tictactoe import TicTacToe

FORMAT = 1
MEGABYTES = 200
SHIPPED = "tictactoe-random", "tictactoe-selfplay", "othello-selfplay"
RULES = "win-or-draw", "expected"


@dataclass(frozen=True, repr=False, eq=False)
class Network(Scorer):
    """Plays by looking one ply ahead. `network.value` is a heuristic for deeper searches.

    Make one with `ttt.load_network`, `ttt.train`, `ttt.self_play` or `Network.from_keras`.
    """

    layers: Sequence[Layer]
    game: Any
    encoding: str
    rule: str
    explore: float = 0.0  # the chance of passing over the best move for the next best
    name: str = "network"
    history: Any = None  # what training recorded, if it was trained here
    value: "_Value" = field(init=False)

    def __post_init__(self) -> None:
        widths = encodings.widths(self.game)
        if self.encoding not in widths:
            raise ValueError(f"encoding must be one of {list(widths)}, not {self.encoding!r}")
        if self.rule not in RULES:
            raise ValueError(f"rule must be one of {RULES}, not {self.rule!r}")
        number("explore", self.explore, 0, 1)
        own = [Layer(_frozen(w), _frozen(b), name) for w, b, name in self.layers]
        layers.validate(own, widths[self.encoding])
        if self.rule == "win-or-draw" and own[-1].biases.size != 3:
            raise ValueError("the rule 'win-or-draw' needs 3 outputs: a chance for each result")
        object.__setattr__(self, "layers", tuple(own))
        object.__setattr__(self, "value", _Value(self))

    @classmethod
    def from_keras(
        cls,
        model: Any,
        *,
        game: State | None = None,
        encoding: str | None = None,
        rule: str | None = None,
        explore: float = 0.0,
    ) -> "Network":
        """Copy a dense Keras model's weights. It plays 3×3 tic-tac-toe unless `game` says else.

        The number of inputs tells the `encoding`. The `rule` is "win-or-draw" for three outputs
        (the chances of a draw and of a win for each side) and "expected" for one.
        """
        game, copied = TicTacToe() if game is None else game, layers.from_keras(model)
        widths, inputs = encodings.widths(game), len(copied[0].weights)
        encoding = encoding or next((name for name, n in widths.items() if n == inputs), None)
        if encoding is None:
            raise ValueError(f"the model has {inputs} inputs; {_title(game)} offers {widths}")
        rule = rule or ("win-or-draw" if copied[-1].biases.size == 3 else "expected")
        return cls(copied, game, encoding, rule, explore)

    def predict(self, states: Sequence[Any]) -> Any:
        """The last layer's outputs, a row for each state."""
        for state in states:
            self._require_game(state)
        if not len(states):
            return np.empty((0, self.layers[-1].biases.size), np.float32)
        return layers.forward(self.layers, encodings.encode(states, self.encoding))

    def scores(self, state: State) -> dict[Move, float]:
        """A move that ends the game is scored by its result, and any other by the network."""
        require_turn(state)
        self._require_game(state)
        after = {move: state.play(move) for move in state.moves()}
        outlook = self._outlook(list(after.values()), state.player)
        scores = {}
        for (move, child), (lead, safety) in zip(after.items(), outlook):
            if child.over:
                lead = float(child.utility(state.player))
                safety = {1: 0.0, 0: 1.0, -1: -1.0}[int(lead)]
            scores[move] = safety if self.rule == "win-or-draw" and lead <= 0 else lead
        return scores

    def __call__(self, state: State) -> Move:
        scores = self.scores(state)
        move = random.choice(best_moves(scores))
        if self.explore and len(scores) > 1 and random.random() < self.explore:
            del scores[move]
            move = random.choice(best_moves(scores))
        return move

    def _outlook(self, states: Sequence[Any], player: int) -> list[tuple[float, float]]:
        """For `player` in each state: P(win) - P(loss), and P(draw) - P(loss)."""
        outlook = []
        outputs = layers.forward(self.layers, encodings.encode(states, self.encoding))
        for state, row in zip(states, outputs.tolist()):
            # Outputs speak for the player whom the inputs put first.
            mover_first = self.encoding == "planes" or encodings.mover_started(state)
            first = mover_first != (opponent(player) == state.player)
            if len(row) == 1:
                outlook.append((row[0] if first else -row[0], 0.0))
            else:
                draw, win, loss = row if first else (row[0], row[2], row[1])
                outlook.append((win - loss, draw - loss))
        return outlook

    def _plays(self, state: Any) -> bool:
        return isinstance(state, type(self.game)) and state._rules() == self.game._rules()

    def _require_game(self, state: State) -> None:
        if not self._plays(state):
            require_state(state)
            raise ValueError(f"{self} plays {_title(self.game)}, not {_title(state)}")

    def save(self, path: files.FilePath) -> None:
        """Write an .npz file, under exactly that name, that `ttt.load_network` reads."""
        about = {
            "format": FORMAT,
            "game": type(self.game).__name__,
            "rules": self.game._rules(),
            "encoding": self.encoding,
            "rule": self.rule,
            "activations": [layer.activation for layer in self.layers],
        }
        arrays: dict[str, Any] = {"about": json.dumps(about)}
        for index, (weights, biases, _) in enumerate(self.layers):
            arrays |= {f"weights{index}": weights, f"biases{index}": biases}
        np.savez_compressed(buffer := io.BytesIO(), **arrays)
        files.write(path, buffer.getvalue())

    def __repr__(self) -> str:
        return f"Network({self.name!r}{f', explore={self.explore}' if self.explore else ''})"


class _Value:
    """A heuristic: the result that the network expects for a player, from -1 to 1."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._threads = threading.local()  # a kernel's copy has scratch space, so each has its own

    def __call__(self, state: State, player: int) -> float:
        self._network._require_game(state)
        if state.over:
            return float(state.utility(player))
        return self._network._outlook([state], player)[0][0]

    def _judge(self, state: Any) -> Any:
        network = self._network
        network._require_game(state)
        if not hasattr(self._threads, "judge"):
            (weights, biases, activation), *rest = network.layers
            first = *encodings.by_bit(weights, biases, network.encoding, state._grid), activation
            by_starter = network.encoding != "planes"
            self._threads.judge = kernels.load("network").dense([first, *rest], by_starter)
        return self._threads.judge

    def __reduce__(self) -> Any:
        return _Value, (self._network,)

    def __repr__(self) -> str:
        return f"{self._network}.value"


def _frozen(numbers: Any) -> Any:
    """A read-only copy. The kernels keep a copy of their own, which an edit would leave behind."""
    copy = np.array(numbers, np.float32)
    copy.flags.writeable = False
    return copy


def _title(state: Any) -> str:
    rules = state._rules() if hasattr(state, "_rules") else {}
    return f"{type(state).__name__}({', '.join(f'{k}={v}' for k, v in rules.items())})"


def load_network(name_or_path: files.FilePath, explore: float = 0.0) -> Network:
    """A shipped network by its name, or one that `network.save` wrote."""
    number("explore", explore, 0, 1)
    name = str(name_or_path).strip().lower().replace("_", "-").replace(" ", "-")
    if isinstance(name_or_path, str) and name in SHIPPED:
        data = package_files("ttt.models").joinpath(f"{name}.npz").read_bytes()
    elif Path(name_or_path).expanduser().is_file():
        name, data = Path(name_or_path).stem, files.read(name_or_path, MEGABYTES)
    else:
        shipped = ", ".join(SHIPPED)
        raise FileNotFoundError(
            f"{name_or_path} is neither a file nor a shipped network: {shipped}"
        )
    try:
        return _unpack(data, explore, name)
    except Exception as error:  # damage surfaces from zipfile, zlib, NumPy or json, in many forms
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(f"{name_or_path} is not a usable network: {cause}") from None


def _unpack(data: bytes, explore: float, name: str) -> Network:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        raise ValueError("it is cut short, or not an .npz file; for Keras, see Network.from_keras")
    with np.load(io.BytesIO(data), allow_pickle=False) as saved:
        if sum(entry.file_size for entry in saved.zip.infolist()) > MEGABYTES * 1_000_000:
            raise ValueError(f"it unpacks to over the limit of {MEGABYTES} MB")
        if "about" not in saved:
            raise ValueError("network.save did not write it; for Keras, see Network.from_keras")
        about = json.loads(saved["about"].item())
        if about["format"] != FORMAT:
            raise ValueError(f"its format is {about['format']!r}, and this ttt reads {FORMAT}")
        game = {"TicTacToe": TicTacToe, "Othello": Othello}[about["game"]](**about["rules"])
        stack = [
            Layer(saved[f"weights{index}"], saved[f"biases{index}"], activation)
            for index, activation in enumerate(about["activations"])
        ]
    return Network(stack, game, about["encoding"], about["rule"], explore, name)
