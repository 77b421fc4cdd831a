"""A training run on disk, so that it can carry on after a kill."""

import io
import json
from pathlib import Path
from typing import Any

import numpy as np

from ttt import files
from ttt.agents.network import MEGABYTES
from ttt.arena import seeds


def save(path: files.FilePath, run: dict[str, Any], arrays: list[Any]) -> None:
    np.savez(buffer := io.BytesIO(), *arrays, run=json.dumps(run | {"arrays": len(arrays)}))
    files.write(path, buffer.getvalue())


def resume(path: files.FilePath | None, plan: Any, seed: int | None) -> tuple[Any, list[Any]]:
    """How far the run has got, and the learner's variables at that point."""
    if path is None or not Path(path).expanduser().exists():
        return {"done": 0, "seed": seeds.settle(seed), "history": []}, []
    try:
        with np.load(io.BytesIO(files.read(path, MEGABYTES)), allow_pickle=False) as file:
            run = json.loads(file["run"].item())
            arrays = [file[f"arr_{index}"] for index in range(run["arrays"])]
        theirs = run["plan"] | {"seed": run["seed"]}
    except Exception:  # damage surfaces from zipfile, NumPy or json, in many forms
        raise ValueError(f"{path} is not a checkpoint, or is damaged; use another name") from None
    if run["plan"] != plan or seed not in (None, run["seed"]):
        raise ValueError(f"{path} belongs to another run, {theirs}; repeat that, or use a new file")
    return run, arrays
