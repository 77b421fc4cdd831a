"""Try lessons as readers really run them. Nothing is stored.

python tools/try_lessons.py [--seed N] [--twice] [NOTEBOOK ...]
"""

import argparse
import copy
import re
import sys
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

LESSONS = sorted((Path(__file__).parent.parent / "notebooks").glob("[0-9]*.ipynb"))


def failure(path: Path, seed: int | None, twice: bool) -> str | None:
    notebook = nbformat.read(path, as_version=4)
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            if seed is not None:
                cell.source = re.sub(r"(?m)^SEED = \d+", f"SEED = {seed}", cell.source)
            cells.append(cell)
            if twice:
                cells.append(copy.deepcopy(cell))
                cells[-1].id += "-again"
    notebook.cells = cells
    try:
        NotebookClient(
            notebook, timeout=600, resources={"metadata": {"path": path.parent}}
        ).execute()
    except CellExecutionError as error:
        return str(error)
    return None


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="*", type=Path, default=LESSONS)
    parser.add_argument("--seed", type=int, help="in place of the lesson's own SEED")
    parser.add_argument("--twice", action="store_true", help="run each cell twice over")
    args, failed = parser.parse_args(), False
    for lesson in args.lessons:
        began = time.perf_counter()
        reason = failure(lesson, args.seed, args.twice)
        print(
            f"{lesson.name}: {reason or 'passed'} ({time.perf_counter() - began:.0f} s)", flush=True
        )
        failed |= reason is not None
    sys.exit(failed)
