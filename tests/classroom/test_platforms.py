"""From each platform's download to its upload."""

import csv
import io
import re
import zipfile

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.classroom.courses import RIGHT, TINY, Course
from tests.classroom.test_entries import write, zipped
from ttt.__main__ import main
from ttt_classroom.platforms import downloads
from ttt_classroom.platforms.gradebooks import MarksFile
from ttt_classroom.repository import Repository

NAMES = {11: "Sam Lee", 12: "Sam Lee", 13: "Zoë Müller", 14: "Late Comer", 15: "Never Came"}
LATE = 14


class Moodle:
    flags = ()

    def id(self, number):
        return str(number)

    def files(self, number, attempt, text):
        return {f"{NAMES[number]}_{number}_assignsubmission_file/Copy of tiny.ipynb": text}

    def gradebook(self, marks):
        rows = ['\ufeffIdentifier,"Full name",Status,Grade,"Maximum Grade","Last modified (grade)"']
        for number, name in NAMES.items():
            status = "Submitted for grading" + " - 2 hours late" * (number == LATE)
            rows.append(f'"Participant {number}","{name}","{status}",{marks[number]},20.00,-')
        return "\n".join([*rows, ""]).encode()

    def owner(self, name):
        """As Moodle's importer reads a name."""
        _, number, subtype, plugin, *_ = name.split("/")[0].split("_", 4)
        assert (subtype, plugin) == ("assignsubmission", "file")
        return int(number)


class FlatMoodle(Moodle):
    def files(self, *arguments):
        return {name.replace("/", "_"): text for name, text in super().files(*arguments).items()}


class Canvas(Moodle):
    def files(self, number, attempt, text):
        name = NAMES[number].lower().replace(" ", "") + "_LATE" * (number == LATE)
        return {
            f"{name}_{number}_{attempt}0{number}_tiny{f'-{attempt}' * (attempt > 1)}.ipynb": text
        }

    def gradebook(self, marks):
        rows = [
            "Student,ID,SIS Login ID,Section,Quiz (7),Tiny (8),Current Score",
            ",,,,,Manual Posting,",
            "    Points Possible,,,,5.00,20.00,(read only)",
            *(f'"{name}, =A1",{n},00{n},A,4.50,{marks[n]},90.00' for n, name in NAMES.items()),
        ]
        return "\r\n".join([*rows, ""]).encode()

    def owner(self, name):
        """Canvas takes the first two numbers for the student and a file that they handed in."""
        student, file = [part for part in name.split("_") if part.isdigit()][:2]
        assert file == f"{2 if student == '12' else 1}0{student}"
        return int(student)


class Blackboard:
    flags = "--due", "2027-01-10 12:00"

    def id(self, number):
        return f"u_{number}"

    def files(self, number, attempt, text):
        day = 11 if number == LATE else attempt
        start = f"Week 1_u_{number}_attempt_2027-01-{day:02}-09-30-00"
        receipt = f"Name: {NAMES[number]} (u_{number})\nAssignment: Week 1\n"
        return {f"{start}.txt": receipt, f"{start}_tiny.zip": zipped({"work/tiny.ipynb": text})}

    def gradebook(self, marks):
        titles = "Total [Total Pts: up to 25 Score] |1", "Week 1 [Total Pts: 20 Score] |2"
        rows = [["Last Name", "First Name", "Username", *titles, "Week 2 [Total Pts: 5 Score] |3"]]
        rows += [[*name.split(), f"u_{n}", "0", marks[n], ""] for n, name in NAMES.items()]
        return "".join("\t".join(f'"{x}"' for x in row) + "\r\n" for row in rows).encode("utf-16")


def text_of(course, code=RIGHT, words=""):
    return nbformat.writes(course.work().edit("double-answer", code).edit("why", words).notebook)


def collect(course, members, *flags):
    (download := course.root.parent / "download.zip").write_bytes(zipped(members))
    return main(["collect", str(course.root), TINY, str(download), *map(str, flags)])


def snapshot(folder):
    return {
        str(p): (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()
    }


@pytest.mark.parametrize("platform", [Moodle(), FlatMoodle(), Canvas(), Blackboard()], ids=type)
def test_a_class_goes_from_its_download_to_its_upload(platform, tmp_path, capsys):
    course, before = Course.tiny(tmp_path / "course"), dict.fromkeys(NAMES, "") | {13: "1.00"}
    (tmp_path / "export.csv").write_bytes(platform.gradebook(before))
    upload = course.root / "upload"

    right, with_words = text_of(course, f"{RIGHT} # late"), text_of(course, words="Because.")
    wrong, mended = text_of(course, "double = abs"), text_of(course, f"{RIGHT} # mended")
    first = {}
    for number, text in {11: text_of(course), 12: wrong, 13: with_words, LATE: right}.items():
        first |= platform.files(number, 1, text)
    assert collect(course, first, "--gradebook", tmp_path / "export.csv", *platform.flags) == 0
    assert "4 new" in capsys.readouterr().out and course.grade() == 0
    marks = before | {11: "12", 12: "0", LATE: "12"}  # 13 is waiting, and 15 is absent
    assert (upload / "tiny.csv").read_bytes() == platform.gradebook(marks)
    assert course.rows()[platform.id(LATE)] == ("3", "tiny: it was late")

    course.mark(platform.id(13), "why", 1.3)
    untouched = snapshot(course.root / "submitted" / platform.id(11))
    assert collect(course, first | platform.files(12, 2, mended)) == 0
    assert "0 new, 1 changed, 3 unchanged" in capsys.readouterr().out
    assert (upload / "tiny.csv").read_bytes() == platform.gradebook(marks | {12: "", 13: "17.2"})
    assert snapshot(course.root / "submitted" / platform.id(11)) == untouched
    assert len(snapshot(course.root / "replaced" / platform.id(12))) == 1

    assert collect(course, first) == 1 and "older than" in capsys.readouterr().out
    assert course.grade() == 0
    assert (upload / "tiny.csv").read_bytes() == platform.gradebook(marks | {12: "12", 13: "17.2"})
    assert "has 17.20, and the platform had 1.00" in course.rows()[platform.id(13)][1]
    assert "Feedback for Zoë Müller" in course.page(platform.id(13))
    if isinstance(platform, Blackboard):
        assert not (upload / "tiny-feedback.zip").exists()
        return
    with zipfile.ZipFile(upload / "tiny-feedback.zip") as archive:
        pages = {platform.owner(name): archive.read(name).decode() for name in archive.namelist()}
    assert set(pages) == {11, 12, 13, LATE} and "4.3 of 5" in pages[13] and "mended" in pages[12]
    assert [number for number, page in pages.items() if "Because." in page] == [13]
    if isinstance(platform, Canvas):
        nbformat.validate(nbformat.reads(pages[13], 4))


def test_anonymous_marks_follow_the_work_once_it_has_a_name(tmp_path, capsys):
    course = Course.tiny(tmp_path / "course")
    (export := tmp_path / "export.csv").write_bytes(Canvas().gradebook(dict.fromkeys(NAMES, "")))
    work = text_of(course, words="Because.")
    assert collect(course, {"anon_Qx7_1011_tiny.ipynb": work}, "--gradebook", export) == 2
    assert "no anonymous ids" in capsys.readouterr().err
    assert collect(course, {"anon_Qx7_1011_tiny.ipynb": work}) == 0 and course.grade() == 0
    course.mark("anon_Qx7", "why", 2)
    course.grade()
    with zipfile.ZipFile(course.root / "upload/tiny-feedback.zip") as archive:
        assert archive.namelist() == ["anon_Qx7_1011_tiny-feedback.ipynb"]
    assert collect(course, Canvas().files(11, 1, work), "--gradebook", export) == 0
    assert course.grade() == 0 and course.numbers() == {"11": "5"}


def test_what_cannot_be_placed_is_listed_and_nothing_is_overwritten(tmp_path, capsys, monkeypatch):
    course = Course.tiny(tmp_path / "course")
    course.work().edit("why", "By e-mail.").hand_in("12")
    by_hand = snapshot(course.root / "submitted")
    members = Canvas().files(11, 1, text_of(course)) | Canvas().files(12, 1, text_of(course))
    members |= {"../escape.ipynb": "", "stray.ipynb": "", "zoe_13_text.html": "", ".DS_Store": ""}
    assert collect(course, members) == 1
    said = capsys.readouterr().out
    assert len(re.findall("Not collected", said)) == 5 and not list(tmp_path.rglob("escape*"))
    assert all(
        why in said
        for why in ("outside its", "whose it is", "typed in", "filed by hand", "no file")
    )
    assert snapshot(course.root / "submitted").items() >= by_hand.items()

    repaired = course.root / "submitted/11/tiny/tiny.ipynb"
    repaired.write_text(text_of(course, words="Repaired."))
    collect(course, members)
    assert "Repaired." in repaired.read_text()

    everything = snapshot(course.root / "submitted")
    (tmp_path / "other.csv").write_bytes(Moodle().gradebook(dict.fromkeys(NAMES, "")))
    monkeypatch.setattr(downloads, "MOST_FILES", 7)
    for arguments, why in [
        ([Canvas().files(13, 1, ""), "--gradebook", tmp_path / "other.csv"], "not Canvas's file"),
        ([Moodle().files(13, 1, "")], "came from Canvas"),
        ([{"a.ipynb": ""}], "holds no files named as"),
        ([dict.fromkeys("abcdefgh", "")], "over 5 GB or 7 files"),
    ]:
        assert collect(course, *arguments) == 2 and why in capsys.readouterr().err
    assert snapshot(course.root / "submitted") == everything


def test_canvas_does_not_flag_its_names_as_utf_8(tmp_path):
    data = zipped({"zoXX_13_901_a.py": ""}).replace(b"zoXX", "zoë".encode())
    with downloads.opened(write(tmp_path, {"a.zip": data}) / "a.zip") as download:
        assert download.deliveries[0].name == "zoë"


def test_an_unclear_column_is_asked_for():
    gradebook = MarksFile(Canvas().gradebook(dict.fromkeys(NAMES, "")), "Canvas")
    with pytest.raises(ValueError, match=r"--column.*\n  Quiz \(7\)\n  Tiny \(8\)$"):
        gradebook.choose(None, ["04_minimax"])
    assert {gradebook.choose(each, ()).place for each in ("quiz", "7", "Quiz (7)")} == {4}

    only = "Student,ID,Section,Quiz (7)\nPoints Possible,,,5\nA,1,B,{}\n"
    assert MarksFile(only.format("").encode(), "Canvas").choose(None, ["04_minimax"]).place == 3
    with pytest.raises(ValueError, match="--column"):  # those marks may be another assignment's
        MarksFile(only.format("4").encode(), "Canvas").choose(None, ["04_minimax"])


def filled(data, platform, shares):
    gradebook = MarksFile(data, platform)
    return gradebook.fill(gradebook.choose(None, ["tiny"]), shares)


@given(
    st.sampled_from([",", ";", "\t"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "cp1251", "shift_jis"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from([".", ","]),
    st.sampled_from([[], [["Marks, term 2"], []]]),
)
def test_a_gradebook_may_have_been_through_any_spreadsheet(
    separator, encoding, end, quoting, decimal, top
):
    def saved(mark):
        rows = [
            *top,
            ["student", " ID ", "Section", "Tiny (8)", "Final Score"],
            ["Points Possible", "", "", f"1250{decimal}0", "(read only)"],
            ['Müller "Жора"; 表, Zoë', "4102", "a\tb", mark, f"1{decimal}5"],
            [""] * 5,
            ["Excused", "4103", "", "EX", ""],
        ]
        text = io.StringIO()
        csv.writer(text, delimiter=separator, lineterminator=end, quoting=quoting).writerows(rows)
        return text.getvalue().encode(encoding, "replace")

    result = filled(saved(""), "Canvas", {"04102": 1 / 3, "4103": 1, "4104": 1})
    assert result.data == saved(f"416{decimal}67") and set(result.notes) == {"4103", "4104"}


def test_moodle_in_another_language_and_with_extra_credit():
    german = "ID;Vollständiger Name;Status;Bewertung;Bestwertung\nTeilnehmer/in71;Ö;x;{};10,00\n"
    for share, text in (0.25, "2,5"), (1.2, "10"):
        result = filled(german.format("").encode("cp1252"), "Moodle", {"71": share})
        assert result.data == german.format(text).encode("cp1252")
    with pytest.raises(ValueError, match="may be in thousands"):
        filled(german.replace("10,00", "1.000").encode(), "Moodle", {})


@pytest.mark.parametrize(
    ("address", "requirement", "link"),
    [
        (
            "git@github.com:o/n.git",
            "git+https://github.com/o/n",
            "o/n/blob/HEAD/notebooks/04.ipynb",
        ),
        ("https://o.github.io/n", "https://o.github.io/n/ttt-", "o.github.io/n/notebooks/04.html"),
        ("https://x.test/ai/index.html", "https://x.test/ai/ttt-", "x.test/ai/notebooks/04.html"),
        ("https://x.test/ai.git", "git+https://x.test/ai.git", "https://x.test/ai.git"),
    ],
)
def test_an_address_is_a_repository_or_a_site(address, requirement, link):
    for found in Repository.at(address), Repository.at(Repository.at(address).url):
        assert found.requirement.startswith(requirement) and found.lesson_link("04").endswith(link)
