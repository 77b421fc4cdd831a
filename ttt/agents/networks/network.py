"""A dense network as an agent, and as a heuristic."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ttt import files
from ttt.agents.base import Scorer, best_moves
from ttt.agents.checks import require_turn
from ttt.agents.networks import identity
from ttt.agents.networks.keras_models import copy_layers
from ttt.agents.networks.layers import frozen, outputs_of, require_chain
from ttt.arguments import number
from ttt.compiled.evaluators import NetworkHeuristic, PlaneNetwork
from ttt.core.network import Floats, Layer
from ttt.core.state import CHANCE, Move, State, opponent, outcomes
from ttt.formats.networks import SavedNetwork, write_network
from ttt.games.encodings import Encoding
from ttt.games.network_inputs import encodings_of
from ttt.games.registry import is_built_in
from ttt.games.tictactoe import TicTacToe
from ttt.games.validation import require_state

RULES = "win-or-draw", "expected"


class Outlook(NamedTuple):
    """How a position looks for one player."""

    expected: float  # the chance of a win, less the chance of a loss
    safety: float  # the chance of a draw, less the chance of a loss


FINAL_OUTLOOKS = {1: Outlook(1.0, 0.0), 0: Outlook(0.0, 1.0), -1: Outlook(-1.0, -1.0)}


@dataclass(frozen=True, repr=False, eq=False)
class Network(Scorer):
    """Plays by looking one ply ahead. `network.value` is a heuristic for deeper searches.

    Make one with `ttt.load_network`, `ttt.train`, `ttt.self_play` or `Network.from_keras`.
    """

    layers: Sequence[Layer]
    game: State
    encoding: str
    rule: str
    explore: float = 0.0  # the chance of passing over the best move for the next best
    name: str = "network"
    history: Sequence[object] | None = None  # what training recorded, if it was trained here
    value: "NetworkValue" = field(init=False)
    _encoding: Encoding = field(init=False)
    _rules: dict[str, object] = field(init=False)

    def __post_init__(self) -> None:
        encodings = encodings_of(self.game)
        if self.encoding not in encodings:
            raise ValueError(f"encoding must be one of {list(encodings)}, not {self.encoding!r}")
        if self.rule not in RULES:
            raise ValueError(f"rule must be one of {RULES}, not {self.rule!r}")
        number("explore", self.explore, 0, 1)
        layers = tuple(map(frozen, self.layers))
        require_chain(layers, encodings[self.encoding].width(self.game))
        if self.rule == "win-or-draw" and layers[-1].biases.size != 3:
            raise ValueError("the rule 'win-or-draw' needs 3 outputs: a chance for each result")

        object.__setattr__(self, "layers", layers)  # which is how a frozen dataclass is filled in
        object.__setattr__(self, "value", NetworkValue(self))
        object.__setattr__(self, "_encoding", encodings[self.encoding])
        object.__setattr__(self, "_rules", identity.rules_of(self.game))

    @classmethod
    def from_keras(
        cls,
        model: object,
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
        game = TicTacToe() if game is None else game
        widths = {name: each.width(game) for name, each in encodings_of(game).items()}
        layers = copy_layers(model)
        inputs = len(layers[0].weights)
        encoding = encoding or next((name for name in widths if widths[name] == inputs), None)
        if encoding is None:
            offer = f"{identity.title_of(game)} offers {widths}"
            raise ValueError(f"the model has {inputs} inputs; {offer}")
        rule = rule or ("win-or-draw" if layers[-1].biases.size == 3 else "expected")
        return cls(layers, game, encoding, rule, explore)

    def predict(self, states: Sequence[State]) -> Floats:
        """The last layer's outputs, a row for each state."""
        for state in states:
            self.require_game(state)
            if state.player == CHANCE:
                raise ValueError(
                    "a network is shown only players' turns, and in one of these states the player "
                    "is ttt.CHANCE; network.value(state, player) averages over the dice"
                )
        return self._outputs(states)

    def scores(self, state: State) -> dict[Move, float]:
        """A move that ends the game is scored by its result, and any other by the network."""
        require_turn(state)
        self.require_game(state)
        moves = state.moves()
        outlooks = self.outlooks([state.play(move) for move in moves], state.player)
        scores = {}
        for move, outlook in zip(moves, outlooks):
            plays_safe = self.rule == "win-or-draw" and outlook.expected <= 0
            scores[move] = outlook.safety if plays_safe else outlook.expected
        return scores

    def __call__(self, state: State) -> Move:
        scores = self.scores(state)
        move = random.choice(best_moves(scores))
        if self.explore and len(scores) > 1 and random.random() < self.explore:
            del scores[move]
            move = random.choice(best_moves(scores))
        return move

    def save(self, path: files.FilePath) -> None:
        """Write an .npz file, under exactly that name, that `ttt.load_network` reads."""
        name, own_game = type(self.game).__name__, not is_built_in(self.game)
        saved = SavedNetwork(name, own_game, self._rules, self.encoding, self.rule, self.layers)
        files.write(path, write_network(saved))

    def __repr__(self) -> str:
        explore = f", explore={self.explore}" if self.explore else ""
        return f"Network({self.name!r}{explore})"

    # The rest is no part of the public interface.

    def require_game(self, state: State) -> None:
        if not identity.is_of_class(state, self.game) or identity.rules_of(state) != self._rules:
            require_state(state)
            plays, given = identity.title_of(self.game), identity.title_of(state)
            raise ValueError(f"{self} plays {plays}, not {given}")

    def outlooks(self, states: Sequence[State], player: int) -> list[Outlook]:
        """How each state looks for `player`. Where dice come next, it is the average over them."""
        futures = [_after_the_dice(state) for state in states]
        unfinished = [each.state for future in futures for each in future if not each.is_over]
        guesses = iter(self._outputs(unfinished).tolist())

        outlooks = []
        for future in futures:
            expected = safety = 0.0
            for probability, state, is_over in future:
                if is_over:
                    outlook = FINAL_OUTLOOKS[state.utility(player)]
                else:
                    is_other_side = self._encoding.viewpoint(state) == opponent(player)
                    outlook = _outlook(next(guesses), is_other_side)
                expected += probability * outlook.expected
                safety += probability * outlook.safety
            outlooks.append(Outlook(expected, safety))
        return outlooks

    def _outputs(self, states: Sequence[State]) -> Floats:
        if not len(states):
            return np.empty((0, self.layers[-1].biases.size), np.float32)
        inputs = self._encoding.encode(states).astype(np.float32)
        if inputs.shape[1] != len(self.layers[0].weights):
            raise ValueError(
                f"{self} has {len(self.layers[0].weights)} inputs, but {states[0]!r} gives "
                f"{inputs.shape[1]}; a network needs as many numbers in every state"
            )
        return outputs_of(self.layers, inputs)


def _outlook(outputs: list[float], is_other_side: bool) -> Outlook:
    """A network's outputs speak for one side, which may not be the one that we are asking about."""
    if len(outputs) == 1:
        return Outlook(-outputs[0] if is_other_side else outputs[0], safety=0.0)
    draw, win, loss = outputs
    if is_other_side:
        win, loss = loss, win
    return Outlook(win - loss, draw - loss)


class _Future(NamedTuple):
    probability: float
    state: State
    is_over: bool  # kept, because a student's `winner` may be slow


def _after_the_dice(state: State) -> list[_Future]:
    """Where the game may stand once any rolls that come next are done, with the chance of each."""
    if state.player != CHANCE or state.over:
        return [_Future(1.0, state, state.over)]
    settled = []
    rolling = {state: 1.0}
    for _ in range(1000):  # a roll may call for another, as when a 6 is thrown again
        still_rolling: dict[State, float] = defaultdict(float)
        for before, chance in rolling.items():
            for move, probability in outcomes(before).items():
                after = before.play(move)
                if after.player == CHANCE and not after.over:
                    still_rolling[after] += chance * probability
                else:
                    settled.append(_Future(chance * probability, after, after.over))
        rolling = still_rolling
        if sum(rolling.values()) < 1e-9:
            return settled
    raise ValueError(f"the dice never stop rolling after {state!r}")


class NetworkValue(NetworkHeuristic):
    """A heuristic: the result that the network expects for a player, from -1 to 1."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, state: State, player: int) -> float:
        self.require_game(state)
        [outlook] = self._network.outlooks([state], player)
        return outlook.expected

    def require_game(self, state: State) -> None:
        self._network.require_game(state)

    def on_planes(self) -> PlaneNetwork | None:
        encoding = encodings_of(self._network.game)[self._network.encoding]
        if encoding.layer_on_planes is None:
            return None
        first, *others = self._network.layers
        return PlaneNetwork([encoding.layer_on_planes(first), *others], encoding.starter_first)

    def __repr__(self) -> str:
        return f"{self._network}.value"
