"""How far a run of self-play has got, and that on disk, so that it can carry on after a kill."""

import io
import json
import random
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypedDict

import numpy as np

from ttt import files, seeds
from ttt.core.game_loop import play_game
from ttt.core.network import Floats
from ttt.core.state import CHANCE, Move, O, State, X
from ttt.core.validation import outcomes
from ttt.formats.networks import MEGABYTES
from ttt.games.encodings import Encoding, symmetric_orders


class CurvePoint(TypedDict):
    games: int  # of self-play so far
    scores: dict[str, list[float]]  # {opponent: [score, low, high]}


class History(list[CurvePoint]):
    """This is the learning curve: how a learner scores against fixed opponents as it trains."""


@dataclass
class Run:
    plan: Mapping[str, object]  # the arguments that a run must repeat, to carry this one on
    seed: int
    rounds_done: int = 0
    history: History = field(default_factory=History)


def save(path: files.FilePath, run: Run, snapshot: Sequence[Floats]) -> None:
    about = {
        "plan": run.plan,
        "seed": run.seed,
        "done": run.rounds_done,
        "history": run.history,
        "arrays": len(snapshot),
    }
    file = io.BytesIO()
    np.savez(file, *snapshot, run=json.dumps(about))
    files.write(path, file.getvalue())


def resume(
    path: files.FilePath | None, plan: Mapping[str, object], seed: int | None
) -> tuple[Run, list[Floats]]:
    """How far the run has got, and the learner's snapshot from then. A new run has none."""
    if path is None or not Path(path).expanduser().exists():
        return Run(plan, seeds.resolve_seed(seed)), []
    try:
        with np.load(io.BytesIO(files.read(path, MEGABYTES)), allow_pickle=False) as file:
            about = json.loads(file["run"].item())
            snapshot = [file[f"arr_{index}"] for index in range(about["arrays"])]
        run = Run(dict(about["plan"]), about["seed"], about["done"], History(about["history"]))
    except Exception:  # damage surfaces from zipfile, NumPy or json, in many forms
        raise ValueError(f"{path} is not a checkpoint, or is damaged; use another name") from None
    if run.plan.get("rules") != plan.get("rules"):
        raise ValueError(
            f"{path} belongs to another run, whose game had other rules; use a new file"
        )
    if run.plan != plan or seed not in (None, run.seed):
        theirs = {**run.plan, "seed": run.seed}
        raise ValueError(f"{path} belongs to another run, {theirs}; repeat that, or use a new file")
    return run, snapshot


def fingerprint(start: State, encoding: Encoding) -> int:
    """Give a number that changes whenever the rules do, so far as 200 random games can show it."""
    rng, seen = random.Random(0), [repr(symmetric_orders(start, encoding)).encode()]

    def random_move(state: State) -> Move:
        moves = sorted(state.moves(), key=repr)  # a set's order differs from one run to the next
        seen.append(repr((state.player, moves)).encode() + encoding.encode([state]).tobytes())
        return rng.choice(moves)

    for _ in range(200):
        for _, state in play_game(start, {X: random_move, O: random_move}, rng):
            is_a_roll = state.player == CHANCE and not state.over
            seen.append(
                repr(sorted(outcomes(state).values()) if is_a_roll else state.winner).encode()
            )
        if len(seen) > 20_000:
            break
    return zlib.crc32(b"".join(seen))
