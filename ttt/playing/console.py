"""The same game in a terminal."""

from ttt.games.notation import write_board
from ttt.games.state import listed, move_name
from ttt.playing.sitting import Sitting
from ttt.views.heat import heat

HELP = "Type a move such as b2, or moves, scores, undo, new or quit."


def run(sitting: Sitting) -> int:
    """Play until the game or the input ends, and give the exit status."""
    if sitting.people:
        print(HELP)
    shown = None
    while True:
        for note in sitting.notes:
            print(note)
        sitting.notes, state = [], sitting.state
        if state is not shown:
            print(f"\n{write_board(state.board)}\n{sitting.headline()}")  # type: ignore[attr-defined]
            shown = state
        if state.over:
            if line := getattr(state, "line", None):
                print(f"The line is {listed(line, most=40)}.")
            return 0
        if sitting.waiting:
            if not sitting.step():
                print(*sitting.notes)
                return 1
            continue
        try:
            typed = input("> ").strip()
        except EOFError:
            print()
            return 0
        if typed.lower() in ("quit", "q", "exit"):
            return 0
        _obey(sitting, typed)


def _obey(sitting: Sitting, typed: str) -> None:
    state, word = sitting.state, typed.lower()
    if word in ("undo", "u"):
        sitting.undo()
    elif word == "new":
        sitting.restart()
    elif word == "moves":
        print(listed(state.moves(), most=400))
    elif word == "scores":
        if cells := heat(sitting.scores()):
            print(", ".join(f"{move_name(move)}: {label}" for move, (label, _) in cells.items()))
    elif word in ("", "help", "?"):
        print(HELP)
    else:
        sitting.move(typed)
