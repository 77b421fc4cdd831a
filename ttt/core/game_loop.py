"""How two agents play a game: ask whoever's turn it is, play their move, and repeat."""

import random
from collections.abc import Iterator, Mapping

from ttt.core.state import CHANCE, Agent, Move, O, State, X, not_a_player
from ttt.core.validation import choices, outcomes

LONGEST_GAME = 100_000  # plies. A game that gets this far is taken to have no end


def roll(state: State, rng: random.Random | None = None) -> Move:
    """Roll the dice: one of the state's outcomes, each as often as its probability says.

    `rng` is the random number generator to use. Without one, it is the `random` module's own.
    """
    chances = outcomes(state)
    draw = random.choices if rng is None else rng.choices
    drawn = draw(list(chances), weights=list(chances.values()))  # a list of one
    return drawn[0]


def play_game(
    state: State, agents: Mapping[int, Agent], rng: random.Random | None = None
) -> Iterator[tuple[Move, State]]:
    """Let `agents[X]` and `agents[O]` play to the end. Yields each move, and the state after it."""
    plies = 0
    while not state.over:
        if plies == LONGEST_GAME:
            raise ValueError(f"this game has not ended after {LONGEST_GAME:,} moves")
        if state.player == CHANCE:
            move = roll(state, rng)
        elif state.player in (X, O):
            move = agents[state.player](state)
        else:
            raise not_a_player(state.player)
        state = state.play(move)
        plies += 1
        yield move, state


def random_game(state: State, rng: random.Random | None = None) -> Iterator[tuple[Move, State]]:
    """Play a game in which each legal move is as likely as the next. It yields as above."""
    choose = random.choice if rng is None else rng.choice

    def random_move(state: State) -> Move:
        return choose(choices(state))

    return play_game(state, {X: random_move, O: random_move}, rng)
