"""Filing a platform's download in `submitted/`, so that nothing that was there is ever lost."""

import re
from collections.abc import Iterator
from datetime import datetime
from itertools import count
from pathlib import Path
from urllib.parse import quote

from ttt import files
from ttt_classroom.grading.course import Course, remove
from ttt_classroom.grading.receipts import Collection, Receipt
from ttt_classroom.platforms import gradebooks
from ttt_classroom.platforms.downloads import BLACKBOARD, LATE, MOODLE, Delivery, Download
from ttt_classroom.platforms.gradebooks import MarksFile
from ttt_classroom.submissions import digest, read_folder, read_submission, write_submission

NEW, CHANGED, SAME = "new", "changed", "unchanged"


def choose_gradebook(
    collection: Collection, download: Download, path: Path, column: str | None
) -> None:
    """Check it against the download. It is kept when the collection is saved."""
    try:
        data = files.read(path, gradebooks.MEGABYTES)
        gradebook = MarksFile(data, download.platform)
        headings = [each.heading for each in gradebook.columns]
        column = column or (collection.column if collection.column in headings else None)
        titles = {collection.sheet, *(each.title for each in download.deliveries if each.title)}
        collection.column = gradebook.choose(column, titles).heading
        ids = [each.id for each in download.deliveries]
        if all(id.startswith("anon_") for id in ids):
            raise ValueError(
                "it has no anonymous ids. Collect without it now, and again with it once Canvas "
                "shows the names. Your marks will follow the work"
            )
        if not gradebook.listed(ids):
            raise ValueError("it has none of this download's students. Is it another assignment's?")
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None
    collection.gradebook = data


def collect(
    course: Course, collection: Collection, download: Download, due: datetime | None
) -> Iterator[tuple[Delivery, str]]:
    """Each student's work, and `NEW`, `CHANGED`, `SAME`, or why it was not taken."""
    gradebook = collection.gradebook and MarksFile(collection.gradebook, download.platform)
    if due:
        collection.due = int(f"{due:%Y%m%d%H%M%S}")
    for delivery in download.deliveries:
        if download.platform == BLACKBOARD:
            delivery.notes += [LATE] * (0 < collection.due < delivery.attempt)
        elif gradebook and download.platform == MOODLE:  # "Submitted for grading - 2 days late"
            status = re.findall(r"\w+", gradebook.cell(delivery.id, "Status").lower())
            delivery.notes += [LATE] * ("late" in status) + ["it was a draft"] * ("draft" in status)
        elif gradebook:  # Canvas's download has only "liwei"
            delivery.name = gradebook.cell(delivery.id, "Student") or delivery.name
        try:
            yield delivery, _file(course, collection, delivery)
        except (ValueError, OSError) as error:
            yield delivery, str(error)


def _file(course: Course, collection: Collection, delivery: Delivery) -> str:
    student = re.sub(r"^\.", "%2E", quote(delivery.id, safe="@+ "))  # it names a folder
    folder = course.submitted / student / collection.sheet
    if not delivery.files:
        raise ValueError("they handed in no file")
    work = read_submission(delivery.files, unzips=False)
    known, version = collection.receipts.get(student), digest(work)
    versions = known.versions if known else []

    outcome = CHANGED if folder.exists() else NEW
    if outcome == CHANGED:
        to_take = f"To take it, delete {folder.relative_to(course.root)}, and collect again"
        if versions[-1:] == [version] or read_folder(folder, unzips=False) == work:
            outcome = SAME  # and any repair that the instructor has made to it stays
        elif not known:
            raise ValueError(f"other work of theirs was filed by hand. {to_take}")
        elif delivery.attempt < known.attempt or not delivery.attempt and version in versions:
            raise ValueError(f"it is older than the work that was collected before. {to_take}")
    if outcome != SAME:
        incoming = folder.with_name(".incoming")
        remove(incoming)
        incoming.parent.mkdir(parents=True, exist_ok=True)
        write_submission(work, incoming)
        _set_aside(course, folder)
        incoming.rename(folder)

    versions = [*(each for each in versions if each != version), version]
    collection.receipts[student] = Receipt(
        delivery.id, delivery.name, delivery.attempt, delivery.notes, delivery.prefix, versions
    )
    for other, receipt in list(collection.receipts.items()):
        if other.startswith("anon_") and other != student and receipt.attempt == delivery.attempt:
            _set_aside(course, course.submitted / other / collection.sheet)  # now it has a name
            del collection.receipts[other]
    return outcome


def _set_aside(course: Course, folder: Path) -> None:
    if folder.exists():
        archive = course.root / "replaced" / folder.parent.name / folder.name
        archive.mkdir(parents=True, exist_ok=True)
        folder.rename(next(archive / str(n) for n in count(1) if not (archive / str(n)).exists()))
