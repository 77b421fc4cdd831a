"""What Isolation tells the rest of the library."""

from ttt.games.declaration import SQUARE_SYMMETRIES, FullDeclaration, Listing, Look
from ttt.games.encodings import BITBOARD_PLANES, DIGITS
from ttt.games.heuristics import WeightsBySize, mobility
from ttt.games.isolation import heuristics
from ttt.games.isolation.bitboard import FEATURES
from ttt.games.isolation.state import SIZES, Isolation


def ending(state: Isolation) -> str:
    return f"{state.SIDES[state.player]}'s knight has no free square to jump to."


def weights(**by_feature: float) -> WeightsBySize:
    return lambda size: [by_feature.get(feature, 0) for feature in FEATURES]


DECLARATION = FullDeclaration[Isolation](
    heuristic=mobility,
    symmetries=SQUARE_SYMMETRIES,
    look=Look(pieces="knights", hints=True, ending=ending),
    listing=Listing(title="Isolation", sizes=SIZES, largest_full_search=4),
    marks_squares=False,  # a knight moves on
    weights={
        heuristics.own_moves: weights(own=1),
        mobility: weights(own=1, theirs=-1),
        heuristics.aggressive: weights(own=1, theirs_squared=-1),
        heuristics.defensive: weights(own_squared=1, theirs=-1),
        heuristics.liberties: weights(liberties=1),
        heuristics.center: weights(center=1),
    },
    encodings=[BITBOARD_PLANES, DIGITS],
    sparring_heuristic=mobility,
)
