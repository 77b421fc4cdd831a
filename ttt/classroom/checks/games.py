"""Checks of board helpers, and of games that students write as a `State`."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np

from ttt.classroom.attempt import Attempt, Wrong, compare, exercise, shown
from ttt.classroom.puzzles import grow, positions, puzzle, random_line, views
from ttt.core.state import DRAW, PASS, O, State, X
from ttt.games.isolation import Isolation
from ttt.games.othello import Othello
from ttt.games.tictactoe import TicTacToe


@exercise("board")
def winner(attempt: Attempt) -> None:
    def right(board: Any, bug: str = "") -> int | None:
        cells = np.array(board)[: 3 if bug == "three" else None, : 3 if bug == "three" else None]
        kinds: dict[str, Any] = {"rows": cells, "columns": cells.T, "falling": [cells.diagonal()]}
        kinds |= {"rising": [cells[::-1].diagonal()]}
        lines = [line for kind, some in kinds.items() if kind != bug for line in some]
        if bug == "full" and cells.all():
            return DRAW
        won = [
            int(line[0]) for line in lines if len(set(line)) == 1 and (line[0] or bug == "empty")
        ]
        if bug == "early" and not won:
            return DRAW
        return won[0] if won else DRAW if np.all(board) and bug != "no draw" else None

    games = [random_line(TicTacToe(n), attempt.dice) for n in [3] * 80 + [4] * 80 + [5] * 20]
    boards = [s.board for game in games for s in (game[-1], attempt.dice.choice(game))]
    boards.sort(key=lambda board: (len(board), np.count_nonzero(board)))
    mistakes = {
        "rising": "it misses the diagonal from the bottom left to the top right",
        "falling": "it misses the diagonal from the top left to the bottom right",
        "columns": "it misses the columns",
        "rows": "it misses the rows",
        "full": "it calls a full board a draw before it has looked for a line",
        "empty": "it takes a line of empty squares for a win",
        "no draw": "a full board with no line is a draw, which is 0",
        "early": "it calls a draw while there are still empty squares",
        "three": "it assumes that the board is 3×3",
    }
    cases = [(tuple(map(tuple, board.tolist())),) for board in boards]
    compare(attempt, cases, right, mistakes, "a line needs len(board) equal marks, none of them 0")


@exercise("state")
def winning_moves(attempt: Attempt) -> None:
    def right(state: Any, bug: str = "") -> set[Any]:
        wanted = {"any": (X, O, DRAW), "line": (X, O), "X": (X,), "next": (3 - state.player,)}
        return {m for m in state.moves() if state.play(m).winner in wanted.get(bug, [state.player])}

    boards = TicTacToe(), TicTacToe(reverse=True), TicTacToe(5, 3)
    states = [state for board in boards for state in positions(board, attempt.dice, 40)]
    states += [puzzle(grow(attempt.dice, 2, ends=0.6), attempt.dice) for _ in range(10)]
    mistakes = {
        "any": "it counts every move that ends the game, even in a draw",
        "line": "it counts a move that makes the *other* player the winner",
        "X": "it looks for wins for X, whoever is to move",
        "next": "after the move, `player` is the opponent; ask about the player before it",
    }
    compare(attempt, [(s,) for s in states], right, mistakes, "play each move, and see who has won")


@exercise("board")
def count_shapes(attempt: Attempt) -> None:
    def right(board: Any, bug: str = "") -> int:
        return 8 if bug == "all" else len(set(views(board)[: 4 if bug == "turns" else 8]))

    states = [s for n in [3] * 25 + [4] * 5 for s in random_line(TicTacToe(n), attempt.dice)[:5]]
    states.sort(key=lambda state: (state.size, np.count_nonzero(state.board)))
    mistakes = {"turns": "it leaves out the mirror images", "all": "it counts equal boards twice"}
    cases = [(tuple(map(tuple, state.board.tolist())),) for state in states]
    compare(attempt, cases, right, mistakes, "collect four turns and their mirror images in a set")


def _conform(attempt: Attempt, arguments: tuple[Any, ...], rules: Callable[[Any], Any]) -> None:
    """Play random games. `rules(moves so far)` gives the legal moves and the winner after them."""

    def look(state: Any) -> dict[str, Any]:
        hash(state)
        return {"player": state.player, "winner": state.winner, "moves()": sorted(state.moves())}

    for _ in range(25):
        state, history = attempt(*arguments), list[Any]()
        if not isinstance(state, State):
            raise Wrong(attempt.where(), f"returned {shown(state)}", "an instance of ttt.State")
        while True:
            where = f"{attempt.where()}\nafter the moves {history}"
            (moves, won), mover = rules(tuple(history)), O if len(history) % 2 else X
            with attempt.running(where):
                seen = look(state)
            for name, right in {"player": mover, "winner": won, "moves()": sorted(moves)}.items():
                if seen[name] != right:
                    cause = "a finished game has no moves" if right == [] else ""
                    raise Wrong(where, f"gives {name} = {seen[name]}", str(right), cause)
            if not moves:
                break
            history.append(attempt.dice.choice(moves))
            with attempt.running(f"{where}, playing {history[-1]}"):
                after, unchanged = state.play(history[-1]), look(state) == seen
            if not unchanged:
                raise Wrong(where, "changed the state that it was given", "play returns a new one")
            state = after


@exercise("heaps")
def nim(attempt: Attempt) -> None:
    for heaps in [(1,), (2, 1), (1, 0, 3), tuple(attempt.dice.randint(1, 5) for _ in range(4))]:

        def rules(history: Any, heaps: Any = heaps) -> Any:
            left = [n - sum(take for at, take in history if at == i) for i, n in enumerate(heaps)]
            moves = [(heap, take) for heap, n in enumerate(left) for take in range(1, n + 1)]
            return moves, None if moves else X if len(history) % 2 else O

        _conform(attempt, (heaps,), rules)


@exercise("rows", "columns")
def connect_four(attempt: Attempt) -> None:
    for rows, columns in [(4, 4), (4, 5), (6, 7)]:

        def rules(history: Any, rows: int = rows, columns: int = columns) -> Any:
            discs = [(history[:ply].count(column), column) for ply, column in enumerate(history)]
            last = set(discs[::-2])
            for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]:
                if any(
                    all((r + i * down, c + i * right) in last for i in range(4)) for r, c in last
                ):
                    return [], X if len(history) % 2 else O
            moves = [column for column in range(columns) if history.count(column) < rows]
            return moves, None if moves else DRAW

        _conform(attempt, (rows, columns), rules)


@exercise("state", "player")
def territory(attempt: Attempt) -> None:
    def right(state: Any, player: int, bug: str = "") -> int:
        free = {at for at, cell in np.ndenumerate(state.board) if cell == 0}
        reached = set(state.moves_for(state.player if bug == "mover" else player))
        for _ in range({"one": 0, "two": 1}.get(bug, len(free))):
            jumps = {(r + a, c + b) for r, c in reached for a, b in KNIGHT}
            reached |= jumps & free
        return len(reached) + (bug == "own")

    states = [s for n in (4, 5, 7) for s in positions(Isolation(n), attempt.dice, 12, n * n - 2)]
    mistakes = {
        "one": "it counts only the squares that are one jump away",
        "two": "it stops after two jumps",
        "own": "it counts the square on which the player stands",
        "mover": "it counts for the player to move, not for `player`",
    }
    cases = [(state, player) for state in states for player in (X, O)]
    compare(attempt, cases, right, mistakes, "spread by knight's jumps over squares that hold 0")


KNIGHT = [(a, b) for a in (-2, -1, 1, 2) for b in (-2, -1, 1, 2) if abs(a) != abs(b)]


@exercise("board", "player", "move")
def flips(attempt: Attempt) -> None:
    def right(board: Any, player: int, move: Any, bug: str = "") -> set[Any]:
        turned, size = set[Any](), len(board)
        low = -size if bug == "wraps" else 0
        for down, across in [(a, b) for a in (-1, 0, 1) for b in (-1, 0, 1) if a or b]:
            ray = [(move[0] + n * down, move[1] + n * across) for n in range(1, 2 * size)]
            ray = [(r, c) for r, c in ray if low <= r < size and low <= c < size]
            cells = [board[r][c] for r, c in ray] + [0]
            run = next(n for n, cell in enumerate(cells) if cell != 3 - player)
            if (cells[run] == player or bug == "open") and not (
                bug == "straight" and down * across
            ):
                turned |= set(ray[:run])
        return turned

    states = [s for n in (4, 6, 8) for s in positions(Othello(n), attempt.dice, 14)]
    cases = [
        (tuple(map(tuple, state.board.tolist())), state.player, at)
        for state in states
        for at, cell in np.ndenumerate(state.board)
        if cell == 0
    ]
    mistakes = {
        "open": "it turns a line of discs that is not closed by one of the player's own",
        "straight": "it misses the diagonals",
        "wraps": "an index of -1 wraps round to the far side of the board",
    }
    compare(attempt, cases, right, mistakes, "walk each of the eight directions from the move")


@exercise("state")
def othello_margin(attempt: Attempt) -> None:
    @cache
    def right(state: Any, bug: str = "") -> int:
        lead = state.discs(state.player) - state.discs(3 - state.player)
        passing = state.moves() == [PASS]
        if state.over or (passing and bug.startswith("ends")):
            empty = 0 if bug.endswith("empties") else state.empty_count
            return int(np.sign(lead) * (1 if bug == "result" else abs(lead) + empty))
        sign = 1 if passing and bug == "sign" else -1
        return max(sign * right(state.play(move), bug) for move in state.moves())

    states = [s for n in (4, 4, 6) for s in positions(Othello(n), attempt.dice, 30, most_room=5)]
    states.append(Othello.from_text("XX.. .... .... ..OO", X))  # a draw, with squares to spare
    ends = "a pass ends the game; it is over only when neither player can move"
    mistakes = {
        "ends": ends,
        "ends, empties": ends,
        "sign": "the sign is not flipped after a pass, which is a move like any other",
        "empties": "the empty squares are not given to the winner",
        "result": "it returns +1, 0 or -1, and not the margin",
    }
    cases = [(state,) for state in sorted(states, key=lambda state: state.empty_count)]
    compare(attempt, cases, right, mistakes, "it is negamax, ending on the mover's margin")
