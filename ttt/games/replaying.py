"""From written moves to a game, by playing each one."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ttt.core.state import PASS, Move, State
from ttt.formats.game_files import records_in_text
from ttt.games.bitboard_state import BitboardState
from ttt.games.bitboards import Bitboard
from ttt.games.moves import legal_move, listed_moves, move_names
from ttt.games.records import Game
from ttt.games.registry import is_built_in
from ttt.games.validation import require_game

LONGEST_TEXT = 1_000_000
SEPARATORS = re.compile(r"[\s,;|]*")
MOVE_NUMBER = re.compile(r"[0-9]+\s*[.):]+")


def replay(state: State, text: str) -> Game:
    """The game that these moves make from `state`. Forced passes may be written or left out.

    `ttt.replay(game.start, str(game))` gives the game back.
    """
    require_game(state)
    if not isinstance(text, str):
        raise TypeError(f"the moves must be text, such as 'b2 a1 c3', not {text!r:.60}")
    if len(text) > LONGEST_TEXT:
        raise ValueError(f"a game's text is at most {LONGEST_TEXT:,} characters long")
    if is_built_in(state) and state.grid.moves_are_squares:
        return _from_a_record(state, text)
    return Game(state, _by_their_names(state, text))


def play_written(state: State, written: Iterable[Move]) -> tuple[tuple[Move, ...], State]:
    """The moves with every pass put in, and the state that they lead to."""
    moves: list[Move] = []
    for move in written:
        if move == PASS and state.over:
            continue  # some programs close a game with passes
        try:
            if move != PASS and _must_pass(state):
                state = state.play(PASS)
                moves.append(PASS)
            moves.append(legal_move(state, move))
        except ValueError as error:
            raise ValueError(f"ply {len(moves) + 1}: {error}") from None
        state = state.play(moves[-1])
    return tuple(moves), state


def _must_pass(state: State) -> bool:
    if is_built_in(state):  # a whole database may come through here, so do not list its moves
        return not state.bitboard.moves() and not state.over
    return list(state.moves()) == [PASS]


def _from_a_record(start: BitboardState[Bitboard], text: str) -> Game:
    records = list(records_in_text(text, start.grid.rows))
    if len(records) > 1 and records[0].may_be_title:
        del records[0]
    if not records and re.search(r"\w", text):
        raise ValueError(
            f"{text.strip()[:40]!r} has no move in it; a move list is like b2 a1 c3. "
            "For a file, use ttt.read_games"
        )
    if not all(record.may_continue for record in records[1:]):
        raise ValueError(f"this is {len(records)} games, and not one; ttt.read_games reads those")
    moves, _ = play_written(start, [move for record in records for move in record.moves])
    return Game(start, moves, {name: tag for each in records for name, tag in each.tags.items()})


class _Reading(NamedTuple):
    """The start of one way to read a text."""

    state: State
    place: int  # in the text
    move: Move = None
    before: "_Reading | None" = None


def _by_their_names(start: State, text: str) -> tuple[Move, ...]:
    """A game's own names may hold spaces or anything else, so the legal moves guide the reading.

    Where one name is the start of another, as "1" is of "1 2", we may have to go back and try both.
    """
    text = " ".join(text.replace("\ufeff", "").split())
    furthest = _Reading(start, _after_separators(text, 0))
    waiting, tried = [furthest], 0
    while waiting and tried <= 10 * len(text) + 10:
        reading = waiting.pop()
        if reading.place == len(text):
            return _moves_of(reading)
        furthest = max(furthest, reading, key=lambda each: each.place)
        waiting += sorted(_next_readings(reading, text), key=lambda each: each.place)
        tried += 1

    state, word = furthest.state, text[furthest.place :].split()[0][:20]
    options = f"the legal moves are {listed_moves(state, state.moves())}"
    why = "the game is over" if state.over else options
    raise ValueError(f"ply {len(_moves_of(furthest)) + 1}: {word!r} cannot be played; {why}")


def _next_readings(reading: _Reading, text: str) -> Iterator[_Reading]:
    state, place = reading.state, reading.place
    moves = [] if state.over else list(state.moves())
    names = move_names(state, moves)
    may_run_together = all(len(name) == 1 for name in names)  # as columns do, in 4453
    found = False
    for flags in (re.NOFLAG, re.IGNORECASE):  # letter case may be all that tells two moves apart
        for move, name in zip(moves, names):
            match = re.compile(_pattern(name, may_run_together), flags).match(text, place)
            if match:
                found = True
                yield _Reading(
                    state.play(move), _after_separators(text, match.end()), move, reading
                )
        if found:
            break
    number = MOVE_NUMBER.match(text, place)
    if number:
        yield reading._replace(place=_after_separators(text, number.end()))
    elif moves == [PASS] and not found:
        yield _Reading(state.play(PASS), place, PASS, reading)


def _pattern(name: str, may_run_together: bool) -> str:
    """The name, with any spacing round its punctuation, and not as the start of a longer one."""
    pattern = " ?".join(map(re.escape, re.findall(r"\w+|\S", name)))
    if may_run_together or not name[-1:].isalnum():
        return pattern
    return pattern + (r"(?!\d)" if name[-1].isdigit() else r"(?![^\W\d])")


def _after_separators(text: str, place: int) -> int:
    separators = SEPARATORS.match(text, place)
    return separators.end() if separators else place


def _moves_of(reading: _Reading) -> tuple[Move, ...]:
    moves = []
    while reading.before is not None:
        moves.append(reading.move)
        reading = reading.before
    return tuple(reversed(moves))
