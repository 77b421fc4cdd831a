"""The list of built-in games, and the one place to ask what a game has declared."""

from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, TypeGuard

from ttt.core.state import Heuristic, State
from ttt.games import isolation, othello, tictactoe
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.declaration import Declaration, FullDeclaration
from ttt.games.heuristics import zero

BuiltInGame = type[BitboardState[Bitboard]]

# (Each declaration's functions take their own game's states, which no one type can say.)
BUILT_IN: dict[BuiltInGame, FullDeclaration[Any]] = {}
_NOTHING_DECLARED: FullDeclaration[State] = FullDeclaration()


def register(game: BuiltInGame, declaration: FullDeclaration[Any]) -> None:
    BUILT_IN[game] = declaration
    for heuristic, weights in declaration.weights.items():
        heuristic.add_game(game, weights)


register(tictactoe.TicTacToe, tictactoe.DECLARATION)
register(isolation.Isolation, isolation.DECLARATION)
register(othello.Othello, othello.DECLARATION)


def is_built_in(state: object) -> TypeGuard[BitboardState[Bitboard]]:
    """Can its bitboard stand in for it? Not for a subclass, which may have changed the rules."""
    return type(state) in BUILT_IN


def declaration_of(state: State) -> FullDeclaration[State]:
    """What the game's class declares, over what it inherits from a built-in game, if any."""
    game = type(state)
    if game in BUILT_IN:
        return BUILT_IN[game]
    inherited = next((BUILT_IN[base] for base in game.__mro__ if base in BUILT_IN), None)
    inherited = inherited or _NOTHING_DECLARED
    own = getattr(state, "declaration", None)
    return _merged(inherited, own) if isinstance(own, Declaration) else inherited


@lru_cache(maxsize=64)
def _merged(inherited: FullDeclaration[State], own: Declaration[State]) -> FullDeclaration[State]:
    given = {each.name: getattr(own, each.name) for each in fields(Declaration)}
    return replace(inherited, **{name: value for name, value in given.items() if value})


def default_heuristic(state: State) -> Heuristic:
    """What a search uses where it is given no heuristic."""
    return declaration_of(state).heuristic or zero


def built_in_games() -> dict[str, BuiltInGame]:
    """Each by the name that the `ttt` command knows it by."""
    return {game.__name__.lower(): game for game in BUILT_IN}
