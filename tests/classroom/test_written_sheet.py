"""written.csv keeps every mark, however people edit it."""

import csv
import io
import os
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from grader.classroom.enrolment import EnrolledStudent
from grader.classroom.handins import Sender
from grader.classroom.store import ClassStore
from grader.classroom.work import Work
from grader.classroom.written.marking import WrittenMarking
from grader.errors import InputError
from grader.records import AnswerPart, ExerciseResult, Report, WrittenAnswer
from grader.storage.roster import Person

ANSWERS = {"007": "=1+1; -2\nid;exercise;score;;;;;;;;;;;;", "bo": "因为" * 20_000, "cy": "Signed, Cy Wu (cy@u.edu)"}


class Class:
    """It stands in for the grading alone, which takes a second each time."""

    def __init__(self, folder):
        self.folder, self.answers = folder, dict(ANSWERS)

    def run(self, questions=("why", "how"), hides_names=False, ids=str):
        def report(text):
            answer = WrittenAnswer("Why?", [AnswerPart("markdown", text)])
            return Report(
                "hw", "", "", [ExerciseResult(q, "", "", "needs_marking", 3, written=answer) for q in questions]
            )

        pairs = []
        for id, text in self.answers.items():
            person = Person(ids(id), "wucy" if id == "cy" else "", email=f"{id}@u.edu")
            work = Work(Sender(id, ""), "", [], {}, [], None, None, 0)
            pairs.append((EnrolledStudent(person, work=work), report(text)))
        grader = SimpleNamespace(absent=lambda: report(""))
        batch = SimpleNamespace(students=[student for student, _ in pairs], reports=lambda: pairs, grader=grader)
        self.marking = WrittenMarking(batch, ClassStore(self.folder), {}, hides_names, {})
        self.to_check = self.marking.update()
        entries = [entry for entry in self.marking.entries if any(entry.typed.values())]
        return {f"{entry.student} {entry.exercise}": (entry.score, entry.typed["comment"]) for entry in entries}

    def rows(self, delimiter=","):
        text = (self.folder / "written.csv").read_bytes().decode("utf-8-sig")
        return list(csv.DictReader(io.StringIO(text, newline=""), delimiter=delimiter))

    def save(self, rows, name="written.csv", encoding="utf-8", delimiter=","):
        with open(self.folder / name, "w", encoding=encoding, errors="replace", newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(rows)

    def type(self, place, rows=None, name="written.csv", **cells):
        rows = [dict(row) for row in rows or self.rows()]
        rows[place] |= cells
        self.save(rows, name)


@pytest.fixture
def course(tmp_path):
    made = Class(tmp_path)
    assert made.run() == {}
    return made


def test_a_sheet_that_was_sorted_filtered_and_saved_in_another_locale(course):
    assert course.rows()[0]["answer"].startswith("'=1+1;' -2") and len(course.rows()[1]["answer"]) < 2100
    course.type(1, score="1", comment="很好\n- but why?")
    course.run()
    rows = [row | {"marker": "Jürgen"} for row in reversed(course.rows()[:2])]
    rows[1] |= {"id": "7", "score": "2,5", "comment": "Schön; größer"}
    course.save(rows, encoding="cp1252", delimiter=";")
    marks = {"007 why": (2.5, "Schön; größer"), "bo why": (1, "很好\n- but why?")}
    assert course.run() == marks == course.run()
    assert [(row["score"], row["marker"]) for row in course.rows(";")[:3]] == [
        ("2,5", "Jürgen"),
        ("1", "Jürgen"),
        ("", ""),
    ]


def test_marks_outlive_only_a_deleted_sheet_a_later_hand_in_and_new_ids(course):
    course.type(3, score="3")
    assert course.run(questions=["why"]) == {"007 how": (3, "")}
    os.remove(course.folder / "written.csv")
    course.answers["di"] = "Late."
    course.run()
    assert len(course.rows()) == 8 and [row["status"] for row in course.rows()].count("marked") == 1
    course.type(1, score="0")
    assert course.run(ids="P {}".format) == {"P 007 how": (3, ""), "P bo why": (0, "")}


def test_a_mark_with_no_ref_goes_by_the_id_that_it_had_before_a_roster(course):
    course.save([{"id": "bo", "exercise": "why", "answer": "", "score": "2", "comment": "Good"}])
    assert course.run(ids="P {}".format) == {"P bo why": (2, "Good")}


def test_several_markers_and_a_sheet_that_stays_open(course):
    opened = course.rows()
    course.type(0, opened, "written-ann.csv", score="1")
    course.type(0, opened, "written (1).csv", comment="Vague.")
    course.type(1, opened, score="2")
    assert course.run() == {"007 why": (1, "Vague."), "bo why": (2, "")}
    course.type(1, opened, score="2.5")
    assert course.run() == {"007 why": (1, "Vague."), "bo why": (2.5, "")}
    course.type(0, score="", comment="")  # The copies are still there, and do not bring these back.
    assert course.run() == course.run() == {"bo why": (2.5, "")}
    course.type(1, opened, "written-ann.csv", score="3")
    with pytest.raises(InputError, match=r"written-ann.csv, row 3: .*“3”.*written.csv.*“2.5”"):
        course.run()
    course.type(1, score="3")
    assert course.run() == {"bo why": (3, "")}


def test_a_sheet_that_cannot_be_replaced_and_a_run_that_stops_there(course, monkeypatch):
    def replacing_fails(error):
        monkeypatch.setattr(os, "replace", Mock(side_effect=error))

    course.type(0, score="1")
    course.answers["di"] = "Late."
    replacing_fails(KeyboardInterrupt)
    with pytest.raises(KeyboardInterrupt):
        course.run()
    course.type(1, score="2")
    replacing_fails(PermissionError(13, "It is open in Excel"))
    assert course.run() == {"007 why": (1, ""), "bo why": (2, "")} and "open in Excel" in course.to_check[0].message
    monkeypatch.undo()
    course.run()
    assert [row["score"] for row in course.rows()[:4]] == ["1", "2", "", ""] and len(course.rows()) == 8


def test_an_answer_that_changed_is_pointed_out_until_its_mark_is_confirmed(course):
    opened = course.rows()
    course.answers["bo"] = "Better."
    course.run()
    course.type(1, opened, score="1")  # This marker saw the old answer.
    for _again in range(2):
        assert course.run() == {"bo why": (1, "")}
        assert [item.about for item in course.to_check] == ["bo"] and course.rows()[1]["status"] == "changed"
    course.type(1, status="")
    assert course.run() == {"bo why": (1, "")} and not course.to_check


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        ({"score": "02. Mai"}, "not a number"),
        ({"score": "-1"}, "not a number"),
        ({"score": "25"}, "above the question's 3"),
        ({"comment": "#NAME?"}, "formula"),
        ({"id": "cy", "score": "1"}, "another row's"),
        ({"id": "zed", "ref": "", "score": "1"}, "nobody with the id zed"),
        ({"exercise": "whi", "ref": "", "score": "1"}, "Did you mean why"),
        ({"id": "007", "ref": "", "score": "1"}, "Make the two agree"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_lost(course, cells, cause):
    course.type(0, score="2")
    course.type(1, **cells)
    typed = (course.folder / "written.csv").read_bytes()
    with pytest.raises(InputError, match=f"written.csv, row 3: .*{cause}"):
        course.run()
    assert (course.folder / "written.csv").read_bytes() == typed


def test_hidden_names_are_in_neither_the_sheet_nor_the_pages(course):
    course.answers |= {f"student{number:02}": f"Answer {number:02}" for number in range(20)}
    course.run(hides_names=True)
    rows = course.rows()
    shown = "".join([repr(rows), *(page.decode() for _name, page in course.marking.pages("hw"))])
    assert "Signed" in shown and not any(name in shown for name in ("student0", "Cy Wu", "wucy", "u.edu"))
    numbered = [row["answer"] for row in rows[:23] if row["answer"].startswith("Answer")]
    assert sorted(numbered) != numbered and len({row["id"] for row in rows}) == 46
    place = next(place for place, row in enumerate(rows) if row["answer"] == "Answer 05")
    course.type(place, score="2", ref="")
    assert course.run() == {"student05 why": (2, "")}
