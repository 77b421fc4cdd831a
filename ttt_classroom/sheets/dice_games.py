"""Made-up games with extra turns and dice. Each is a small tree, which can be worked by hand."""

from dataclasses import dataclass
from random import Random
from typing import Literal

from ttt.core.state import CHANCE, DRAW, Move, O, State, X
from ttt.formats.boards import MARKS
from ttt.views.pictures import Picture
from ttt.views.trees import Node
from ttt_classroom.checker.describing import as_text, drawing_of
from ttt_classroom.sheets.tree_views import diagram_picture, diagram_text, outcome

ODDS = [(0.5, 0.5), (0.25, 0.75), (0.8, 0.2), (0.1, 0.9), (0.6, 0.4)]


@dataclass(frozen=True)
class DiceGame(State):
    player: int = X
    winner: int | None = None
    children: tuple["DiceGame", ...] = ()
    odds: tuple[float, ...] = ()  # of each child, if the player is CHANCE

    def moves(self) -> list[Move]:
        names = ["heads", "tails"] if self.player == CHANCE else ["A", "B"]
        return list(names[: len(self.children)])

    def chances(self) -> dict[Move, float]:
        return dict(zip(self.moves(), self.odds))

    def play(self, move: Move) -> "DiceGame":
        return self.children[self.moves().index(move)]

    def size(self) -> int:
        return 1 + sum(child.size() for child in self.children)


def random_dice_game(rng: Random, depth: int, players: list[int]) -> DiceGame:
    """Any of those players may be the next to move, at any node."""
    if depth == 0:
        return DiceGame(rng.choice([X, O]), winner=rng.choice([X, O, DRAW]))
    player = rng.choice(players)
    depths = [0 if rng.random() < 0.15 else depth - 1 for _ in range(2)]
    children = tuple(random_dice_game(rng, each, players) for each in depths)
    return DiceGame(player, None, children, rng.choice(ODDS) if player == CHANCE else ())


def dice_diagram(state: DiceGame, edge: str = "") -> Node:
    if state.over:
        return Node(edge=edge, note=outcome(state))
    if state.player == CHANCE:
        rolls = [dice_diagram(state.play(m), f"{m}\n{p:g}") for m, p in state.chances().items()]
        return Node("", rolls, "chance", edge=edge)
    children = [dice_diagram(state.play(move), move) for move in state.moves()]
    shape: Literal["max", "min"] = "max" if state.player == X else "min"
    return Node(MARKS[state.player], children, shape, edge=edge)


@as_text.register
def _text(state: DiceGame) -> str:
    whose_turn = f", and {MARKS[state.player]} would be next" if state.over else ""
    return diagram_text(dice_diagram(state)) + whose_turn


@drawing_of.register
def _picture(state: DiceGame) -> Picture | None:
    return None if state.over else diagram_picture(dice_diagram(state))
