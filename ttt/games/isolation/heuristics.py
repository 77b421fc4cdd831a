"""Isolation's heuristics. It also uses `mobility`, which it shares with Othello."""

from ttt.core.state import opponent
from ttt.games.heuristics import built_in
from ttt.games.isolation.bitboard import JUMPS
from ttt.games.isolation.state import Isolation


@built_in
def own_moves(state: Isolation, player: int) -> float:
    """The player's legal moves. It takes no notice of the opponent."""
    return len(state.moves_for(player))


@built_in
def aggressive(state: Isolation, player: int) -> float:
    """Crowd the opponent: each move that they keep costs more than the last."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) - len(theirs) ** 2


@built_in
def defensive(state: Isolation, player: int) -> float:
    """Stay free: each move that the player keeps is worth more than the last."""
    own, theirs = state.moves_for(player), state.moves_for(opponent(player))
    return len(own) ** 2 - len(theirs)


@built_in
def liberties(state: Isolation, player: int) -> float:
    """The compass directions in which the player can jump, minus the opponent's."""

    def open_directions(side: int) -> int:
        location = state.location(side)
        if location is None:  # not on the board yet, so nothing is closed
            return 4
        row, col = location
        moves = state.moves_for(side)
        total = 0
        for jumps in JUMPS.values():  # the two jumps to the north, then south, west and east
            if any((row + down, col + right) in moves for down, right in jumps):
                total += 1
        return total

    return open_directions(player) - open_directions(opponent(player))


@built_in
def center(state: Isolation, player: int) -> float:
    """The opponent's squared distance from the centre, minus the player's."""
    middle = (state.size - 1) / 2

    def squared_distance(side: int) -> float:
        location = state.location(side)
        if location is None:  # not on the board yet
            return 0
        row, col = location
        return (row - middle) ** 2 + (col - middle) ** 2

    return squared_distance(opponent(player)) - squared_distance(player)
