"""A training run on disk, so that it can carry on after a kill."""

import io
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ttt import files
from ttt.arena import seeds
from ttt.core.network import Floats
from ttt.formats.networks import MEGABYTES
from ttt.learning.history import History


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
        return Run(plan, seeds.settle(seed)), []
    try:
        with np.load(io.BytesIO(files.read(path, MEGABYTES)), allow_pickle=False) as file:
            about = json.loads(file["run"].item())
            snapshot = [file[f"arr_{index}"] for index in range(about["arrays"])]
        run = Run(dict(about["plan"]), about["seed"], about["done"], History(about["history"]))
    except Exception:  # damage surfaces from zipfile, NumPy or json, in many forms
        raise ValueError(f"{path} is not a checkpoint, or is damaged; use another name") from None
    if run.plan != plan or seed not in (None, run.seed):
        theirs = {**run.plan, "seed": run.seed}
        raise ValueError(f"{path} belongs to another run, {theirs}; repeat that, or use a new file")
    return run, snapshot
