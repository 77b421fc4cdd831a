"""A marked hand-in, as its student sees it and as the marker does. Their text stays text."""

import re
from dataclasses import dataclass, field
from functools import cache
from typing import Any

import jinja2
import mistune

from ttt_classroom.grading.marks import Mark
from ttt_classroom.grading.running import Output
from ttt_classroom.grading.sheet import GRADED, Cell

# Formgrader's keys wait for MathJax, which it fetches from the internet. Offline, this stands in.
WITHOUT_MATHJAX = """<script>
window.MathJax ||= {Hub: {Startup: {signal: {Interest: tell => setTimeout(tell, 0, "End")}}}};
</script>"""


@dataclass
class _Question:
    cell: Cell
    title: str
    points: float | None
    answer: str
    failure: str = ""
    errors: list[str] = field(default_factory=list)  # in the cells that lead up to it
    comments: list[str] = field(default_factory=list)


@cache
def _template() -> jinja2.Template:
    loader = jinja2.PackageLoader("ttt_classroom", "templates")
    pages = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True)
    pages.filters["markdown"] = mistune.create_markdown(escape=True, plugins=["table"])
    pages.filters["number"] = "{:g}".format
    return pages.get_template("feedback.html")


def feedback_page(mark: Mark) -> str:
    """It is made of the student's own text, the first run, and the marker's points and comments."""
    assert mark.work and mark.run
    work, questions = mark.work, []
    errors: list[str] = []
    comments: list[str] = []
    for number, cell in enumerate(work.cells):
        error = mark.run.outputs.get(str(number), Output()).error
        errors += [error] if error and cell.role != "test" else []
        comments += [mark.comments[cell.id]] if mark.comments.get(cell.id) else []
        if cell.role in GRADED:
            title, points = work.sheet.titles[cell.id], mark.points[cell.id]
            answer = "" if cell.role == "task" else work.answers[cell.id]
            failure = mark.run.results[cell.id].failure if cell.role == "test" else ""
            questions.append(_Question(cell, title, points, answer, failure, errors, comments))
            errors, comments = [], []
    return _template().render(
        mark=mark, worth=work.sheet.points, questions=questions, rest=comments
    )


def markers_notebook(mark: Mark) -> dict[str, Any]:
    """What Formgrader shows. A written answer's box holds all that counts as that answer."""
    assert mark.work and mark.run
    work = mark.work
    cells = [{"id": "offline", "cell_type": "markdown", "metadata": {}, "source": WITHOUT_MATHJAX}]
    about = {
        cell.id: each.metadata for cell, each in zip(work.sheet.cells, work.sheet.notebook.cells)
    }
    for number, cell in enumerate(work.cells):
        source = work.answers[cell.id] if cell.role == "written" else cell.source
        saved: dict[str, Any] = {"id": f"cell-{number}", "cell_type": cell.kind, "source": source}
        saved |= {"metadata": about[cell.id] if cell.id else {}}
        if cell.kind == "code":
            output = mark.run.outputs.get(str(number), Output())
            texts = [output.printed, output.error]
            if result := mark.run.results.get(cell.id):
                texts[1] = output.error or result.failure
                texts += [result.hidden_failure, result.doubt and f"In doubt: {result.doubt}"]
            saved |= {"execution_count": None, "outputs": _outputs(texts, output.pictures)}
        elif cell.role in ("own", "answer", "written"):
            saved["source"] = _inert(source)
        cells.append(saved)
    metadata = {"language_info": {"name": "python"}}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": cells}


def _outputs(texts: list[str], pictures: list[str]) -> list[dict[str, Any]]:
    names = ["stdout", *["stderr"] * len(texts)]
    streams = [{"name": name, "text": f"{text}\n"} for name, text in zip(names, texts) if text]
    return [
        *({"output_type": "stream", **each} for each in streams),
        *(
            {"output_type": "display_data", "metadata": {}, "data": {"image/png": each}}
            for each in pictures
        ),
    ]


def _inert(markdown: str) -> str:
    """Formgrader passes HTML through, into a page from which a script can run any command.

    After a word joiner, which has no width, `<` starts no tag. That holds in code and formulas too,
    where `&lt;` would be shown as it is. A missing attachment would stop the page from opening.
    """
    return re.sub(r"<(?=[A-Za-z/!?])|\battachment(?=:)", "\\g<0>\u2060", markdown)
