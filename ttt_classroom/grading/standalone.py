"""Making a released sheet work for a student who has nothing else of the course."""

import copy
import re

from nbformat import NotebookNode
from nbgrader.utils import compute_checksum

from ttt_classroom.repository import Repository
from ttt_classroom.submissions import digest
from ttt_classroom.wheel import WHEEL

NEEDS_THE_README = "see 'Start' in the course's README"  # in the cell that imports the library
LESSON_LINK = re.compile(r"\[([^\]]*)\]\(\.\./(\w+)\.ipynb\)")
CHECKSUM = "ttt_checksum"  # in the metadata of a cell to which nbgrader gives none

FROM_THE_WHEEL = f"""\
# This installs the course's library if it is missing, as it is on Colab. It then needs the file
# {WHEEL}, which was handed out with the sheets. Put that beside this notebook
# or, on Colab, drag it into the Files panel on the left.
from importlib.util import find_spec
from os.path import exists

if find_spec("ttt") is None:
    wheel = "{WHEEL}"
    wheel = wheel if exists(wheel) else "../" + wheel
    if not exists(wheel):
        raise SystemExit("{WHEEL} is missing. See the top of this cell.")
    %pip install -q {{wheel}}
import ttt"""


def standing_alone(notebook: NotebookNode, address: str) -> NotebookNode:
    """With no address, the library comes from the wheel, and a lesson's link becomes its text."""
    repository = Repository.at(address) if address else None

    def linked(link: re.Match[str]) -> str:
        return f"[{link[1]}]({repository.lesson_link(link[2])})" if repository else link[1]

    notebook = copy.deepcopy(notebook)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LESSON_LINK.sub(linked, cell.source)
        elif NEEDS_THE_README in cell.source:
            cell.source = f"{repository.install_cell}\nimport ttt" if repository else FROM_THE_WHEEL
        if not cell.metadata.get("nbgrader", {}).get("grade_id"):
            cell.metadata[CHECKSUM] = digest(cell.source.strip())
        elif "checksum" in cell.metadata.get(
            "nbgrader", {}
        ):  # by which marking knows it is untouched
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return notebook
