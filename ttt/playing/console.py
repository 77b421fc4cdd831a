"""The same game in a terminal."""

from ttt.arena.review import review
from ttt.formats.boards import write_board
from ttt.formats.moves import is_pair, listed
from ttt.games.base import expertise_of
from ttt.games.declaration import has_secrets
from ttt.games.moves import listed_moves, move_names, moves_are_squares
from ttt.games.survey import drawn_marks, piece_labels
from ttt.playing.opponents import meaning_of_scores
from ttt.playing.session import GameSession
from ttt.views.heat import heat

COMMANDS = "or moves, scores, undo, review, new or quit."


def run(session: GameSession) -> int:
    """Play until the game or the input ends, and give the exit status."""
    by_square = moves_are_squares(session.state) and any(map(is_pair, session.state.moves()))
    help_text = f"Type a move such as b2, {COMMANDS}" if by_square else f"Type a move, {COMMANDS}"
    if session.people:
        print(help_text)
    shown = None
    while True:
        for note in session.notes:
            print(note)
        session.notes, state = [], session.state
        if state is not shown:
            marks = None if session.is_secret or piece_labels(state) else drawn_marks(state)
            board = session.seen(state) if marks is None else write_board(marks)
            print(f"\n{board}\n{session.headline()}")
            if not by_square and not state.over and not session.waiting:
                print(f"The moves are {listed_moves(state, state.moves(), most=40)}.")
            shown = state
        if state.over:
            line = expertise_of(state).winning_line()
            if line:
                print(f"The line is {listed(line, most=40)}.")
            print(f"The moves were: {session.game}")
            asked = session.people and not has_secrets(state) and _read("Review the game? (y/n) ")
            if asked and asked.lower() in ("y", "yes", "r", "review"):
                print(review(session.game))
            return 0
        if session.waiting:
            if not session.step():
                print(*session.notes)
                return 1
            continue
        typed = _read("> ")
        if typed is None or not _obey(session, typed, help_text):
            return 0


def _read(prompt: str) -> str | None:
    """None means that the input has ended."""
    try:
        return input(prompt).strip()
    except EOFError:
        print()
        return None


def _obey(session: GameSession, typed: str, help_text: str) -> bool:
    """Do what was typed, and say whether to go on."""
    state, word = session.state, typed.lower()
    if word in (name.lower() for name in move_names(state, state.moves())):
        session.move(typed)  # a game of one's own may well have a move called "u", for up
    elif word in ("quit", "q", "exit"):
        return False
    elif word in ("undo", "u"):
        session.undo()
    elif word == "new":
        session.go_back_to(0)
    elif word == "review" and not has_secrets(state):
        print(review(session.game))
    elif word == "moves":
        print(listed_moves(state, state.moves(), most=400))
    elif word == "scores":
        scorer, heats = session.scorer(), heat(session.scores())
        if scorer is not None:
            named = zip(move_names(state, heats), heats.values())
            print(f"Scores from {scorer[0]}: {meaning_of_scores(scorer[1], state)}")
            print(", ".join(f"{name}: {each.label}" for name, each in named))
        else:
            print("No player here gives scores to show.")
    elif word in ("", "help", "?"):
        print(help_text)
    else:
        session.move(typed)
    return True
