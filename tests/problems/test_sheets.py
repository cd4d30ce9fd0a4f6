"""Rosters, response sheets and score tables, as spreadsheets save them."""

import csv
import io
import json
import shutil
from collections import namedtuple
from pathlib import Path

import pytest

from grader.errors import InputError
from grader.exams.other_keys import mark_script
from grader.problems import record
from grader.problems.loading import load_bank
from grader.problems.responses import read_sheet
from grader.storage import roster, spreadsheets

Student = namedtuple("Student", "id name")

RECORD = Path(__file__).parents[1] / "releases" / "0.1.0" / "exam" / "record.json"
ROSTER = [["id", "name"], ["00417", "Ada Quill"], ["00418", "赵磊"], ["00419", "Müller, Zoë"], ["00420", "郑爽"]]
RESPONSES = [
    ["id", "name", "paper", "Q1a", "Q1b", "Q1c", "Q2a", "Q2b", "Q3a"],
    ["00417", "Ada Quill", "HMMSTVRJ", "1.0", "10.0", "5.5", "0.18; 0.37; 0.45", "1.70", "A"],
    ["00418", "赵磊", "TRFWHQSR", "0.0", "2.0", "1.00", "0.15; 0.67; 0.18", "about half", "d"],
]
MARKED = [
    "wrong wrong carried right right right",
    "right right right right review right",
]
TABLE = [["cat", "car", "frog", "label"], ["3.2", "5.1", "-1.7", "cat"], ["1.3", "4.9", "2.0", "car"]]


def read_roster(path, encoding=None):
    return [Student(person.id, person.name) for person in roster.read_roster(path, encoding).people]


def read_table(path):
    return load_bank().from_csv("svm-table", path).given


def saved(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


WAYS = {
    "clean": saved,
    "byte order mark": lambda rows: "\ufeff" + saved(rows),
    "semicolons": lambda rows: saved(rows, delimiter=";"),
    "decimal commas": lambda rows: saved(rows, delimiter=";").replace(".", ","),
    "quoted decimal commas": lambda rows: saved([[cell.replace(".", ",") for cell in row] for row in rows]),
    "tabs": lambda rows: saved(rows, delimiter="\t"),
    "old Mac line ends": lambda rows: saved(rows, lineterminator="\r"),
    "separator line": lambda rows: "sep=;\n" + saved(rows, delimiter=";"),
    "title row": lambda rows: saved([["Section 2, autumn"], [], *rows]),
    "blank rows": lambda rows: saved([rows[0], [], *rows[1:], [""] * len(rows[0])]),
    "empty columns": lambda rows: saved([["", *row, "", ""] for row in rows]),
    "spaces": lambda rows: saved([[f" {cell} " for cell in row] for row in rows]),
    "header case": lambda rows: saved([[h if h in TABLE[0][:3] else h.upper() for h in rows[0]], *rows[1:]]),
    "header twice": lambda rows: saved([*rows[:2], rows[0], *rows[2:]]),
}


@pytest.fixture
def file(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "sheet.csv").write_bytes(text.encode(encoding))
        return tmp_path / "sheet.csv"

    return save


def statuses(path):
    scripts = sorted(read_sheet(path, record.load(RECORD)), key=lambda script: script.id)
    return [" ".join(mark.status for mark in mark_script(s.paper, s.typed)) for s in scripts]


def changed(rows, row, column, cell):
    rows = [list(cells) for cells in rows]
    rows[row][column] = cell
    return saved(rows)


@pytest.mark.parametrize("way", WAYS)
def test_each_way_of_saving_gives_the_same_result(file, way):
    assert list(map(list, read_roster(file(WAYS[way](ROSTER))))) == ROSTER[1:]
    assert statuses(file(WAYS[way](RESPONSES))) == MARKED
    assert read_table(file(WAYS[way](TABLE))) == {
        "scores": [[3.2, 5.1, -1.7], [1.3, 4.9, 2.0]],
        "labels": [0, 1],
        "classes": ["cat", "car", "frog"],
    }


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("学号,姓名\n1,赵磊\n2,郑爽\n", [("1", "赵磊"), ("2", "郑爽")]),
        ('First name,Last name,ID number,Email address\nAda,Quill,="007",a@b.c\n', [("007", "Ada Quill")]),
        ('Student,ID,Section,HW (8)\n  Points Possible,,,10\n"Quill, Ada",4021,,7\n', [("4021", "Quill, Ada")]),
    ],
)
def test_rosters_from_other_systems(file, text, students):
    assert read_roster(file(text)) == students


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,name\n007,A\n\n7,B\n", "row 4: the id 7 is also in row 2"),
        ("id,name\n1,A\n,B\n", "row 3: the id is empty"),
        ("id,name\n2.02E+11,A\n", "row 2: a spreadsheet has rounded the id"),
        ("id,name\n1,Quill, Ada\n", "row 2: it has more cells than the header"),
        ('id,name\n1,"Ada\n2,Bo\n3,Cy\n', "row 2: .* quotation mark"),
        ("id,ID\n1,2\n", "two columns"),
        ("Ada\nBo\n", "no header row with a column called id"),
        ("id,name\n", "lists no students"),
    ],
)
def test_a_bad_roster_is_refused_with_its_row_and_cause(file, text, message):
    with pytest.raises(InputError, match=message):
        read_roster(file(text))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8", ["赵磊", "郑爽"]),
        ("gbk", ["马超", "谢霆锋"]),
        ("utf-16", ["赵磊", "Zoë"]),
        ("cp1252", ["Müller", "Zoë"]),
    ],
)
def test_short_lists_of_names_are_not_garbled(file, encoding, names):
    students = read_roster(file(saved([ROSTER[0], *enumerate(names, 1)]), encoding))
    assert [student.name for student in students] == names


@pytest.mark.parametrize("encoding", ["gbk", "utf-8", "utf-16"])
@pytest.mark.parametrize("others", [0, 3, 1500])
def test_chinese_names_among_much_english_are_not_garbled(file, encoding, others):
    names = [*["Ann Lee"] * others, "张伟", "王婧瑄", "李娜"]
    rows = [[i, name, f"s{i}@example.edu", "Submitted for grading", "Friday 2 October"] for i, name in enumerate(names)]
    header = [*ROSTER[0], "Email address", "Status", "Last modified (submission)"]
    assert [student.name for student in read_roster(file(saved([header, *rows]), encoding))] == names


def test_the_fence_around_a_pasted_list_is_no_student(file):
    assert [student.id for student in read_roster(file("```csv\nid,name\n007,Ann Lee\n```\n"))] == ["007"]


def test_responses_survive_lost_zeros_and_sorting(file):
    rows = [[row[0].lstrip("0"), *row[:0:-1]] for row in RESPONSES]
    assert statuses(file(saved([rows[0], rows[2], rows[1]]))) == MARKED


@pytest.mark.parametrize(
    ("row", "column", "cell", "message"),
    [
        (1, 0, "999", "row 2: no paper was set for the id 999"),
        (1, 2, "TRFWHQSR", "row 2: 00417 was set paper HMMSTVRJ"),
        (2, 1, "Ada Quill", "row 3: .* different students"),
        (2, 0, "417", "row 3: the id 417 is also in row 2"),
        (0, 3, "notes", "no column Q1a"),
        (0, 3, "Q9a", "no such part"),
    ],
)
def test_answers_are_never_marked_against_the_wrong_paper(file, row, column, cell, message):
    with pytest.raises(InputError, match=message):
        statuses(file(changed(RESPONSES, row, column, cell)))


@pytest.mark.parametrize(("column", "cell"), [(0, ""), (0, "(3.2)"), (0, "1e9"), (0, "1/3"), (3, "dog"), (3, "1")])
def test_a_bad_score_table_names_its_row(file, column, cell):
    with pytest.raises(InputError, match="row 2: "):
        read_table(file(changed(TABLE, 1, column, cell)))


def test_a_record_of_version_1_is_marked_into_scores_and_feedback(grade, file, tmp_path):
    shutil.copy(RECORD, tmp_path / "record.json")
    done = grade("mark", ".", file(saved(RESPONSES)))
    assert done.returncode == 1 and "could not be marked: 1" in done.stdout and "no score: 00419" in done.stdout
    assert "svm_true_class_in_loss: The true class is compared with itself" in done.stdout
    scores = csv.DictReader(io.StringIO((tmp_path / "marks/scores.csv").read_text("utf-8-sig")))
    assert [(row["id"], row["status"], row["score"]) for row in scores] == [
        ("00417", "marked", "4"),
        ("00418", "review", "5"),
        ("00419", "absent", ""),
    ]
    assert "3,00418,赵磊,2b,about half" in (tmp_path / "marks/review.csv").read_text("utf-8-sig")
    assert "Follows from your earlier answer" in (tmp_path / "marks/feedback/00417.html").read_text("utf-8")

    done = grade("mark", ".", file(changed(RESPONSES, 2, 7, "0,40")), "--format", "json")
    assert done.returncode == 0 and [s["score"] for s in json.loads(done.stdout)["students"]] == [4, 6, None]


def test_what_a_student_typed_stays_text(file, marked, tmp_path):
    shutil.copy(RECORD, tmp_path)
    marked(tmp_path, file(changed(RESPONSES, 1, 3, "=<script>\x1b[2J")))
    assert rb"'=<script>\x1b[2J" in (tmp_path / "marks/review.csv").read_bytes()
    assert rb"=&lt;script&gt;\x1b[2J" in (tmp_path / "marks/feedback/00417.html").read_bytes()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [('"version":1', '"version":3', "newer gradlings"), ('"parts"', '"bits"', "damaged"), ("{", "", "damaged")],
)
def test_a_record_that_cannot_be_used_says_why(file, old, new, message):
    with pytest.raises(InputError, match=message):
        record.load(file(RECORD.read_text("utf-8").replace(old, new, 1)))


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["José Núñez", "Søren Ærø", "Hélène Müller", "João"]),
        ("big5", ["陳大文", "林志明", "黃雅婷"]),
        ("cp1251", ["Иван Петров", "Мария Орлова"]),
        ("cp932", ["山田 太郎", "さくら ももこ"]),
    ],
)
def test_each_code_page_of_excel_is_read(file, encoding, names):
    assert [student.name for student in read_roster(file(saved([ROSTER[0], *enumerate(names, 1)]), encoding))] == names


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("big5", "陳大文"), ("cp1251", "Иван"), ("cp1250", "Łukasz"), ("gbk", "王芳"), ("mac-roman", "Jürgen Müller")],
)
def test_a_doubtful_code_page_is_asked_for(file, encoding, name):
    path = file(saved([ROSTER[0], [1, name]]), encoding)
    with pytest.raises(InputError, match=f"--encoding {encoding} +{name}"):
        read_roster(path)
    assert read_roster(path, encoding)[0].name == name


def test_the_given_encoding_wins_even_over_valid_utf_8(file):
    path = file(saved([ROSTER[0], [1, "谢伟"]]), "gbk")
    assert read_roster(path, "gbk")[0].name == "谢伟"
    with pytest.raises(InputError, match="cannot be read as no-such"):
        read_roster(path, "no-such")


@pytest.mark.parametrize("id", ["a;=1+1", "=1", "'=1", "a;'-b", "@x;+y", "a; =1"])
def test_an_id_that_looks_like_a_formula_survives_our_own_sheet(tmp_path, id):
    (tmp_path / "sheet.csv").write_bytes(spreadsheets.write([["id"], [id]]))
    assert read_roster(tmp_path / "sheet.csv")[0].id == id
