"""Checks of searches that allow for extra turns and for dice."""

from random import Random

from ttt.core.state import CHANCE, DRAW, O, X
from ttt_classroom.checker.attempt import Arguments, Attempt
from ttt_classroom.checker.comparison import compare
from ttt_classroom.checker.exercises import check_of
from ttt_classroom.sheets.dice_games import DiceGame, random_dice_game


def _games(rng: Random, players: list[int]) -> list[DiceGame]:
    games = [random_dice_game(rng, depth, players) for depth in (0, 1, 1, 2, 2, 3, 4) * 10]
    return sorted(games, key=DiceGame.size)


def _one_move_on(state: DiceGame, *rest: object) -> list[Arguments]:
    return [(child, *rest) for child in state.children]


@check_of(
    "state",
    mistakes={
        "always": "it flips the sign after every move, even when the same player moves again",
        "never": "it never flips the sign, even when the turn passes to the opponent",
        "backwards": "it flips the sign when the same player moves again, and not when the "
        "turn passes",
        "X moves": "whether it flips the sign depends only on who moves next, as if the "
        "player who is choosing were always X",
        "for X": "it gives the value for X, and not for the player to move",
    },
    hint="the next position's value is for whoever is to move there, who may be either player",
    planted=("X moves",),
)
def own_value(attempt: Attempt) -> None:
    compare(attempt, _games_with_extra_turns, _own_value, one_step_on=_one_move_on)


def _games_with_extra_turns(rng: Random) -> list[Arguments]:
    return [(game,) for game in _games(rng, [X, O])]


def _own_value(state: DiceGame, bug: str = "") -> int:
    if bug == "for X":
        return _own_value(state) * (1 if state.player == X else -1)
    if state.over:
        return state.utility(state.player)
    values = []
    for child in state.children:
        passes = child.player != state.player
        wrong = {
            "always": True,
            "never": False,
            "backwards": not passes,
            "X moves": child.player == O,
        }
        flips = wrong.get(bug, passes)
        values.append(-_own_value(child, bug) if flips else _own_value(child, bug))
    return max(values)


DICE_MISTAKES = {
    "even": "it takes all the rolls to be equally likely, and does not use `chances()`",
    "lucky": "it takes the best roll, as if the player could choose it",
    "unlucky": "it takes the worst roll, as if the opponent could choose it",
    "helpful": "the opponent chooses what is best for you",
}


@check_of(
    "state",
    "player",
    mistakes={
        **DICE_MISTAKES,
        "utility": "it gives the expected result, from -1 to 1, and not the chance of a win",
        "half": "it counts a draw as half a win, and here a draw counts for nothing",
        "X maximises": "it takes the maximum for X and the minimum for O, whoever `player` is",
    },
    hint="`player` makes the chance as high as they can, and the opponent makes it as low",
)
def winning_chance(attempt: Attempt) -> None:
    compare(attempt, _games_with_dice, expected_worth, one_step_on=_one_move_on)


def _games_with_dice(rng: Random) -> list[Arguments]:
    return [(game, player) for game in _games(rng, [X, O, CHANCE]) for player in (X, O)]


def expected_worth(state: DiceGame, player: int, bug: str = "", loss: float = 0) -> float:
    """To `player`, for whom a win is worth 1, a draw 0, and a loss `loss`."""
    if state.winner == DRAW:
        return 0.5 if bug == "half" else 0.0
    if state.over:
        return 1.0 if state.winner == player else -1.0 if bug == "utility" else loss

    values = [expected_worth(child, player, bug, loss) for child in state.children]
    if state.player == CHANCE:
        average = sum(chance * value for chance, value in zip(state.odds, values))
        wrong = {"even": sum(values) / len(values), "lucky": max(values), "unlucky": min(values)}
        return wrong.get(bug, average)
    maximiser = X if bug == "X maximises" else player
    return max(values) if state.player == maximiser or bug == "helpful" else min(values)
