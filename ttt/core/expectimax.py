"""Expectimax: minimax for games with dice.

Nobody chooses a roll, so it is worth neither its best outcome nor its worst, but their average,
each weighted by its probability. If one face in six wins (+1) and the other five lose (-1), the
roll is worth 1/6 - 5/6 = -2/3. That is the *expected* result: the mean over very many games.

To average two values, they must be on one scale. So a win is worth just +1 here, however soon it
comes, and a heuristic must guess the expected result, from -1 to 1.
"""

from ttt.core.solver import TranspositionTable
from ttt.core.state import CHANCE, Heuristic, State, choices, outcomes


def expectimax(
    state: State, depth: float, player: int, heuristic: Heuristic, table: TranspositionTable[float]
) -> float:
    """The expected result for `player`, looking `depth` choices ahead (`math.inf`: to the end).

    A roll uses up no depth, so the heuristic is only ever asked about a player's turn. `table`
    starts empty, and keeps the values found for this one `player` and `heuristic`.
    """
    if state.over:
        return state.utility(player)
    if (state, depth) in table:
        return table[state, depth]
    table.begin((state, depth))

    if state.player == CHANCE:
        value = 0.0
        for move, probability in outcomes(state).items():
            value += probability * expectimax(state.play(move), depth, player, heuristic, table)
    elif depth == 0:
        value = heuristic(state, player)
    else:
        values = []
        for move in choices(state):
            values.append(expectimax(state.play(move), depth - 1, player, heuristic, table))
        value = max(values) if state.player == player else min(values)

    table[state, depth] = value
    return value
