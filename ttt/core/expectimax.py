"""Expectimax: minimax for games with dice.

Nobody chooses a roll, so it is worth neither its best outcome nor its worst, but their average,
each weighted by its probability. If one face in six wins (+1) and the other five lose (-1), the
roll is worth 1/6 - 5/6 = -2/3. That is the *expected* result: the mean over very many games.

To average two values, they must be on one scale. So a win is worth just +1 here, however soon it
comes, and a heuristic must guess the expected result, from -1 to 1.
"""

from collections import defaultdict

from ttt.core.state import CHANCE, Heuristic, Move, State
from ttt.core.validation import choices, outcomes

Known = dict[tuple[State, float, int], float]  # values, by their position, depth and player


def expectimax(root: State, depth: float, heuristic: Heuristic, table: Known) -> dict[Move, float]:
    """Find each move's expected result, looking `depth` choices ahead (`math.inf`: to the end).

    A roll uses up no depth, so the heuristic is only ever asked about a player's turn.
    """
    player = root.player

    def value(state: State, depth: float) -> float:
        if state.over:
            return state.utility(player)
        result = table.get((state, depth, player))
        if result is not None:
            return result

        if state.player == CHANCE:
            chances = after_the_dice(state)
            result = sum([chances[after] * value(after, depth) for after in chances])
        elif depth == 0:
            result = heuristic(state, player)
        else:
            values = [value(state.play(move), depth - 1) for move in choices(state)]
            result = max(values) if state.player == player else min(values)

        table[state, depth, player] = result
        return result

    return {move: float(value(root.play(move), depth - 1)) for move in choices(root)}


def after_the_dice(state: State) -> dict[State, float]:
    """Find where the game may stand when the rolling stops, with the probability of each.

    A roll may call for another, as when a six is thrown again. That can go on for ever, but it gets
    ever less likely, so we follow it until too little probability is left to matter.
    """
    settled: dict[State, float] = defaultdict(float)
    rolling = {state: 1.0}
    for _ in range(1000):
        still_rolling: dict[State, float] = defaultdict(float)
        for before, chance in rolling.items():
            for move, probability in outcomes(before).items():
                after = before.play(move)
                rolls_again = after.player == CHANCE and not after.over
                (still_rolling if rolls_again else settled)[after] += chance * probability
        rolling = still_rolling
        if sum(rolling.values()) < 1e-13:
            return dict(settled)
    raise ValueError(f"the dice never stop rolling after {state!r}")
