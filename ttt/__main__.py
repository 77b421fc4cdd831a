"""The `ttt` command: play in a terminal, rebuild a model, or run a class's tournament."""

import argparse
import io
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ttt.agents.network import load_network
from ttt.games.notation import SIDES
from ttt.games.state import O, X, opponent
from ttt.learning import recipes
from ttt.playing import console, opponents
from ttt.playing.sitting import Sitting


def _game(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace(" ", "")


def _rules(command: argparse.ArgumentParser, game: str) -> None:
    command.add_argument("--game", type=_game, choices=opponents.GAMES, default=game)
    command.add_argument("--size", type=int, help="the board's side, if not the usual one")
    command.add_argument("--k", type=int, help="tic-tac-toe: how many in a row")
    command.add_argument("--reverse", action="store_true", help="tic-tac-toe: a line loses")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("ttt", description=__doc__, allow_abbrev=False)
    commands = parser.add_subparsers(required=True, metavar="command")

    play = commands.add_parser("play", help="play in this terminal", allow_abbrev=False)
    _rules(play, "tictactoe")
    who = f"one of {', '.join(opponents.LABELS)}, or a saved network's file"
    play.add_argument("--first", type=str.lower, choices="xo", help="tic-tac-toe: who starts")
    play.add_argument("--side", type=str.lower, choices=SIDES, default="x", help="your side")
    play.add_argument("--opponent", metavar="WHO", help=who)
    play.add_argument("--x", metavar="WHO", help="who plays X, or black; overrides the two above")
    play.add_argument("--o", metavar="WHO", help="who plays O, or white; likewise")
    play.add_argument("--seed", type=int, help="makes the agents' choices repeatable")
    play.set_defaults(run=_play)

    train = commands.add_parser("train", help="rebuild a shipped model", allow_abbrev=False)
    train.add_argument("name", type=str.lower, choices=recipes.NAMES)
    train.add_argument("--out", type=Path, default=Path(), metavar="DIR", help="where to save it")
    train.add_argument("--seed", type=int, default=0)
    train.set_defaults(run=_train)

    contest = commands.add_parser(
        "tournament",
        help="play a folder of students' agents against each other",
        description="This runs the students' code with your permissions. It is not a sandbox.",
        allow_abbrev=False,
    )
    contest.add_argument(
        "folder", type=Path, help=".py files or notebooks that define agent(state)"
    )
    _rules(contest, "othello")
    contest.add_argument("--games", type=int, default=20, help="for each pair (default: 20)")
    contest.add_argument("--out", type=Path, required=True, metavar="DIR", help="for the results")
    contest.add_argument("--seconds", type=float, default=0.15, help="for a move (default: 0.15)")
    contest.add_argument("--opening", type=int, help="random plies (default: 4 in Othello, or 2)")
    contest.add_argument("--seed", type=int, default=0)
    contest.add_argument("--workers", type=int, help="processes (default: one for each core)")
    contest.add_argument("--scheduler", metavar="ADDRESS", help="a Dask scheduler to play on")
    contest.add_argument("--no-baselines", action="store_true", help="leave out our own agents")
    contest.set_defaults(run=_tournament)
    return parser


def _start(args: argparse.Namespace) -> Any:
    first = SIDES.get(getattr(args, "first", None) or "")
    given = {"size": args.size, "k": args.k, "reverse": args.reverse or None, "first": first}
    rules = {name: value for name, value in given.items() if value is not None}
    if args.game != "tictactoe" and (extra := sorted(set(rules) - {"size"})):
        raise ValueError(f"--{extra[0]} is for tic-tac-toe, not {args.game}")
    return opponents.GAMES[args.game](**rules)


def _play(args: argparse.Namespace) -> int:
    state, mine = _start(args), SIDES[args.side]
    seats = {mine: "person", opponent(mine): args.opponent or opponents.usual(state)}
    if bool(args.x) != bool(args.o) and not args.opponent:  # one side is named: take the other
        named = args.x or args.o
        seats = dict.fromkeys(seats, opponents.usual(state) if named == "person" else "person")
    seats |= {side: who for side, who in ((X, args.x), (O, args.o)) if who}
    agents, names = {}, {}
    for side, who in seats.items():
        name = {_game(each): each for each in opponents.LABELS}.get(_game(who))
        if name is None and not Path(who).is_file() and who not in recipes.NAMES:
            raise ValueError(
                f"{who} is neither a file nor one of {', '.join(opponents.offered(state))}"
            )
        if name is None:
            agents[side], names[side] = load_network(who), Path(who).stem
            agents[side].scores(state)  # it objects now if it is for another game
            continue
        name, remark = opponents.feasible(name, state)
        print(remark, end="\n" * bool(remark))
        agents[side], names[side] = opponents.opponent_for(name, state), opponents.LABELS[name]  # type: ignore[assignment]
    random.seed(args.seed)
    return console.run(Sitting(state, agents[X], agents[O], names))


def _train(args: argparse.Namespace) -> int:
    print(f"Saved {recipes.rebuild(args.name, args.out, args.seed)}")
    return 0


def _tournament(args: argparse.Namespace) -> int:
    from ttt.course import contest

    terms = {name: getattr(args, name) for name in ("games", "opening", "seed", "seconds")}
    where = {"workers": args.workers, "scheduler": args.scheduler}
    contest.run(args.folder, args.out, _start(args), not args.no_baselines, **terms, **where)
    return 0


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
