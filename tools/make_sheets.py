"""Make the students' sheets from the solutions, with nbgrader's own steps.

python tools/make_sheets.py
"""

from pathlib import Path

import nbformat
from nbgrader import preprocessors

NOTEBOOKS = Path(__file__).parent.parent / "notebooks"
STEPS = "LockCells", "ClearSolutions", "ClearOutput", "ClearHiddenTests", "ComputeChecksums"


def student_version(solution: Path) -> nbformat.NotebookNode:
    notebook = nbformat.read(solution, as_version=4)
    for step in STEPS:
        notebook, _ = getattr(preprocessors, step)().preprocess(notebook, {})
    return notebook


if __name__ == "__main__":
    for path in sorted((NOTEBOOKS / "solutions").glob("*.ipynb")):
        nbformat.write(student_version(path), NOTEBOOKS / "exercises" / path.name)
