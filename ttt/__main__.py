"""The `ttt` command: play in a terminal, rebuild a model, or run a class."""

import argparse
import io
import random
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from types import ModuleType

from ttt.agents.networks.loading import SHIPPED, load_network
from ttt.core.state import Agent, O, State, X, opponent
from ttt.formats.boards import SIDES
from ttt.games.loading import load_game
from ttt.games.registry import BUILT_IN, built_in_games
from ttt.learning import recipes
from ttt.playing import compiling, console, opponents
from ttt.playing.session import GameSession

UNCONFINED = "run students' code with your own permissions: it can read and change all that you can"


def _bare(name: str) -> str:
    """So that Tic-Tac-Toe is tictactoe."""
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def _game_argument(text: str) -> str:
    if _bare(text) in built_in_games():
        return _bare(text)
    if ":" in text or text.lower().endswith(".py"):
        return text
    games = ", ".join(built_in_games())
    raise argparse.ArgumentTypeError(f"{text!r} is not one of {games}, nor FILE.py:Name")


def _add_game_arguments(command: argparse.ArgumentParser, default: str) -> None:
    games = f"{', '.join(built_in_games())}, or your own as FILE.py:Name (default: {default})"
    command.add_argument("--game", type=_game_argument, default=default, help=games)
    command.add_argument("--size", type=int, help="the board's side, if not the usual one")
    command.add_argument("--k", type=int, help="tic-tac-toe: how many in a row")
    command.add_argument("--reverse", action="store_true", help="tic-tac-toe: a line loses")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ttt", description=__doc__, allow_abbrev=False)
    commands = parser.add_subparsers(required=True, metavar="command")

    play = commands.add_parser("play", help="play in this terminal", allow_abbrev=False)
    _add_game_arguments(play, "tictactoe")
    who = f"one of {', '.join(opponents.LABELS)}, or a saved network's file"
    play.add_argument("--first", type=str.lower, choices="xo", help="tic-tac-toe: who starts")
    play.add_argument("--side", type=str.lower, choices=SIDES, default="x", help="your side")
    play.add_argument("--opponent", metavar="WHO", help=who)
    play.add_argument("--x", metavar="WHO", help="who plays X, or black; overrides the two above")
    play.add_argument("--o", metavar="WHO", help="who plays O, or white; likewise")
    play.add_argument("--seed", type=int, help="makes the agents' choices and the dice repeatable")
    play.set_defaults(run=_play)

    commands.add_parser(
        "compile", help="compile the agents now, so that no board waits for them later"
    ).set_defaults(run=_compile)

    train = commands.add_parser("train", help="rebuild a shipped model", allow_abbrev=False)
    train.add_argument("name", type=str.lower, choices=recipes.NAMES)
    train.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to save it")
    train.add_argument("--seed", type=int, default=0)
    train.set_defaults(run=_train)

    tournament = commands.add_parser(
        "tournament",
        help="play a folder of students' agents against each other",
        allow_abbrev=False,
    )
    add = tournament.add_argument
    add(
        "folder",
        type=Path,
        help="a platform's download, or a folder with an entry for each student",
    )
    _add_game_arguments(tournament, "othello")
    add("--games", type=int, default=20, help="for each pair (default: 20)")
    goal = tournament.add_mutually_exclusive_group(required=True)
    goal.add_argument("--out", type=Path, metavar="DIR", help="for the results")
    goal.add_argument(
        "--check", action="store_true", help="only say who would be left out, and why"
    )
    add("--seconds", type=float, default=0.15, help="for a move (default: 0.15)")
    add("--opening", type=int, help="random plies (default: 4 in Othello, or 2)")
    add("--seed", type=int, default=0)
    add("--workers", type=int, help="processes (default: one for each core)")
    add("--scheduler", metavar="ADDRESS", help="a Dask scheduler to play on")
    add("--no-baselines", action="store_true", help="leave out our own agents")
    add("--unconfined", action="store_true", help=UNCONFINED)
    tournament.set_defaults(run=_tournament)

    new = commands.add_parser("course", help="make a course folder for nbgrader, with every sheet")
    new.add_argument("folder", type=Path)
    new.add_argument(
        "--url",
        metavar="ADDRESS",
        help="the course's repository, or its website with a final /, for the sheets to install "
        "the library from and to link to",
    )
    new.set_defaults(run=_course)

    collect = commands.add_parser(
        "collect", help="file a download from Moodle, Canvas or Blackboard", allow_abbrev=False
    )
    add = collect.add_argument
    add("folder", type=Path, help="the course folder")
    add("sheet", help="such as 04_minimax, or just 04")
    add("download", type=Path, help="the platform's zip, or that zip unpacked")
    add("--gradebook", type=Path, metavar="FILE", help="the platform's own export, to fill in")
    add("--column", help="the title or id of the gradebook's column, if that is unclear")
    add("--due", type=datetime.fromisoformat, metavar="'YYYY-MM-DD HH:MM'", help="for Blackboard")
    collect.set_defaults(run=_collect)

    grade = commands.add_parser(
        "grade",
        help="mark what is new in a course folder, and write feedback and grades.csv",
        allow_abbrev=False,
    )
    grade.add_argument("folder", type=Path)
    grade.add_argument("--unconfined", action="store_true", help=UNCONFINED)
    grade.set_defaults(run=_grade)
    return parser


def _game(args: argparse.Namespace) -> tuple[State, str]:
    """The starting state, and some text that changes whenever the game does."""
    first = SIDES.get(getattr(args, "first", None) or "")
    given = {"size": args.size, "k": args.k, "reverse": args.reverse or None, "first": first}
    rules = {name: value for name, value in given.items() if value is not None}

    game = built_in_games().get(args.game)
    if game is None:
        for name in rules:
            raise ValueError(
                f"--{name} is for the built-in games; set your own game up in its file"
            )
        return load_game(args.game)
    for name in rules:
        if name != "size" and name not in BUILT_IN[game].listing.options:
            raise ValueError(f"--{name} is for tic-tac-toe, not {args.game}")
    start = game(**rules)
    return start, repr(start)


def _play(args: argparse.Namespace) -> int:
    start, _ = _game(args)
    mine, usual = SIDES[args.side], opponents.usual(start)
    seats = {mine: "person", opponent(mine): args.opponent or usual}
    if bool(args.x) != bool(args.o) and not args.opponent:  # one side is named: take the other
        other = usual if (args.x or args.o) == "person" else "person"
        seats = {X: other, O: other}
    x, x_name = _player(args.x or seats[X], start)
    o, o_name = _player(args.o or seats[O], start)
    random.seed(args.seed)
    return console.run(GameSession(start, x, o, {X: x_name, O: o_name}))


def _player(who: str, start: State) -> tuple[Agent | None, str]:
    """The agent that a flag names, or None for a person; and what to call it."""
    name = {_bare(name): name for name in opponents.LABELS}.get(_bare(who))
    if name is not None:
        name, remark = opponents.feasible(name, start)
        if remark:
            print(remark)
        return opponents.opponent_for(name, start), opponents.LABELS[name]
    if not Path(who).is_file() and who not in SHIPPED:
        raise ValueError(
            f"{who} is neither a file nor one of {', '.join(opponents.offered(start))}"
        )
    return load_network(who, game=start), Path(who).stem


def _compile(_: argparse.Namespace) -> int:
    compiling.compile_everything()
    return 0


def _train(args: argparse.Namespace) -> int:
    print(f"Saved {recipes.rebuild(args.name, args.out, args.seed)}")
    return 0


@contextmanager
def _stopping_cleanly() -> Iterator[None]:
    """Treat `kill` and a closed terminal like Ctrl-C, so that students' processes are ended."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    names = [name for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name) and in_main_thread]
    numbers = [getattr(signal, name) for name in names]
    usual = {number: signal.signal(number, signal.default_int_handler) for number in numbers}
    try:
        yield
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)


def _tournament(args: argparse.Namespace) -> int:
    from ttt_classroom.tournament import contest

    start, game_id = _game(args)
    terms = contest.Terms(
        start=start,
        game_id=game_id,
        games=args.games,
        opening=args.opening,
        seed=args.seed,
        seconds=args.seconds,
        with_baselines=not args.no_baselines,
        confines=not args.unconfined,
    )
    with _stopping_cleanly():
        if args.check:
            contest.check(args.folder, terms, args.workers)
        else:
            contest.run(args.folder, args.out, terms, args.workers, args.scheduler)
    return 0


def _grading() -> ModuleType:
    try:
        from ttt_classroom.grading import commands
    except ModuleNotFoundError as error:
        raise OSError(
            f'this needs {error.name}. In the repository: pip install ".[teach]"'
        ) from None
    return commands


def _course(args: argparse.Namespace) -> int:
    return _grading().create(args.folder, args.url)


def _collect(args: argparse.Namespace) -> int:
    return _grading().collect(
        args.folder, args.sheet, args.download, args.gradebook, args.column, args.due
    )


def _grade(args: argparse.Namespace) -> int:
    with _stopping_cleanly():
        return _grading().grade(args.folder, confines=not args.unconfined)


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a name's letters
    args = _parser().parse_args(argv)
    try:
        return int(args.run(args))
    except KeyboardInterrupt:
        print("\nStopped.")
        return 0 if args.run is _play else 130
    except (ValueError, OSError) as error:
        print(f"ttt: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
