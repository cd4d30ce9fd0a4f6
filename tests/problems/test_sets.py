import csv
import io
import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from grader.errors import InputError
from grader.problems import record
from grader.problems.loading import load_bank
from grader.problems.model import DIFFICULTIES
from grader.problems.plan import make_plan
from grader.problems.problem_sets import write_set

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "exam"


@pytest.fixture
def set_papers(tmp_path, out):
    """Gives each student's paper as JSON, and the notes for the instructor."""

    def run(ids, force=False, **flags):
        (tmp_path / "roster.csv").write_text("\n".join(["id", *ids]))
        defaults = {"roster": tmp_path / "roster.csv", "problems": ["svm-table", "concept"], "formats": ["json"]}
        _names, notes = write_set(make_plan(None, defaults | flags, out), force)
        return {paper["id"]: paper for paper in json.loads((out / "key.json").read_bytes())["papers"]}, notes

    return run


def test_adding_a_student_changes_no_other_paper(set_papers):
    before, _notes = set_papers(["1", "3"])
    after, _notes = set_papers(["3", "2", "1"])
    assert {id: after[id] for id in before} == before
    assert len({str(paper["problems"][0]["given"]) for paper in after.values()}) == 3


def test_the_seed_is_random_unless_given(tmp_path):
    def papers(name, seed):
        write_set(make_plan(None, {"problems": ["norms"], "seed": seed}, tmp_path / name), False)
        return (tmp_path / name / "papers.html").read_bytes()

    assert papers("a", None) != papers("b", None)
    assert papers("c", "secret") == papers("d", "secret") and b"secret" not in papers("c", "secret")


def test_papers_that_were_set_are_not_changed_without_force(set_papers, out):
    set_papers(["1", "2"], formats=["json", "html"])
    kept = (out / "record.json").read_bytes()
    for ids, flags in ((["1"], {}), (["1", "2"], {"seed": "other"})):
        with pytest.raises(InputError, match="could no longer be marked"):
            set_papers(ids, **flags)
    assert (out / "record.json").read_bytes() == kept
    set_papers(["1"], force=True)
    assert (out / "key.html").read_text("utf-8").count("<article") == 1, "a key to other papers would mislead"


def test_work_in_the_folder_is_kept(set_papers, out):
    set_papers(["1"])
    (out / "responses.csv").write_text("hours of typing")
    set_papers(["1", "2"], force=True)
    assert (out / "responses.csv").read_text() == "hours of typing" and (out / "responses-blank.csv").exists()
    (out / "papers.json").write_text("edited")
    with pytest.raises(InputError, match="changes that would be lost"):
        set_papers(["1", "2"])


def test_repeated_papers_are_pointed_out(set_papers):
    _papers, notes = set_papers(map(str, range(20)), problems=["concept:training"])
    assert "repeat another's problems" in notes[0]


def test_many_students_can_sit_one_variant(marked, out, tmp_path):
    write_set(make_plan(None, {"problems": ["concept"], "variants": 2}, out), False)
    exam = record.load(out / "record.json")
    (part,) = exam.papers[1].problems[0].parts
    right = part.letter(part.answer)
    (tmp_path / "r.csv").write_text(f"id,paper,Q1a\nada,{exam.papers[1].code},{right}\nbo,v2,{right}\ncy,v1,\n")
    results = marked(out, tmp_path / "r.csv")
    assert [(result["id"], result["score"]) for result in results] == [("ada", 1), ("bo", 1), ("cy", None)]


def test_the_key_typed_into_the_blank_sheet_earns_full_marks(whole_set, whole_key, awkward_name, marked, tmp_path):
    rows = list(csv.reader(io.StringIO((whole_set / "responses.csv").read_text("utf-8-sig"))))
    assert rows[2][1] == "'" + awkward_name, "a spreadsheet must not take it for a formula"
    for row, paper in zip(rows[1:], whole_key, strict=True):
        assert not any(row[3:])
        row[3:] = [p["letter"] or json.dumps(p["answer"]) for problem in paper["problems"] for p in problem["parts"]]
    with (tmp_path / "filled.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    shutil.copy(whole_set / "record.json", tmp_path)
    results = marked(tmp_path, tmp_path / "filled.csv")
    assert [(r["name"], r["score"]) for r in results] == [
        (name, len(rows[0]) - 3) for name in ("Ada Quill", awkward_name)
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('problems = ["svm-tabel"]', "Did you mean svm-table"),
        ('problems = ["norms"]\nvariant = 3', "a setting called “variant”"),
        ('problems = ["norms"]\nvariants = "3"', "variants should have a value like 3"),
        ('problems = ["norms"]\nvariants = 0', "from 1 to 2000"),
        ('problems = ["norms"]\nroster = "r.csv"', "Cannot read"),
        ('problems = ["norms"]\nroster = "large.csv"', "more than 2000 students"),
        ('problems = ["norms"]\nformats = ["word"]', "no format called “word”. Try: html, pdf"),
        ('problems = [{kind = "norms", difficulty = "evil"}]', "no difficulty"),
        ('problems = [{kind = "concept:svm", count = 40}]', "not that many different"),
        ("problems = [3]", "kind should have a value like"),
        ("problems = [norms]", "not valid TOML.*line 1"),
        ("", "needs from 1 to 50 problems"),
    ],
)
def test_bad_settings_say_what_is_wrong_and_write_nothing(tmp_path, out, text, message):
    (tmp_path / "exam.toml").write_text(text)
    (tmp_path / "large.csv").write_text("\n".join(["id", *map(str, range(2001))]))
    with pytest.raises(InputError, match=message):
        write_set(make_plan(tmp_path / "exam.toml", {}, out), False)
    assert not out.exists()


def test_the_command_takes_a_file_saved_by_notepad_and_flags_override_it(grade, tmp_path, out):
    (tmp_path / "course").mkdir()
    (tmp_path / "course/roster.csv").write_text("id\n1\n2\n")
    settings = 'title = "Old"\r\nroster = "roster.csv"\r\n[[problems]]\r\nkind = "norms"\r\ncount = 2\r\n'
    (tmp_path / "course/exam.toml").write_bytes(settings.encode("utf-8-sig"))
    done = grade("problemset", "course/exam.toml", "--title", "New", "--output", out)
    assert done.returncode == 0 and "Papers: 2. Problems on each: 2." in done.stdout
    assert {path.name for path in out.glob("[!.]*")} == {
        "papers.html",
        "key.html",
        "key-answers.html",
        "responses.csv",
        "record.json",
    }
    assert record.load(out / "record.json").title == "New"


def test_the_classic_as_on_a_blackboard(grade):
    lines = [line.strip() for line in grade("problem", "svm-table", "--classic").stdout.splitlines()]
    start = lines.index("L₁ = max(0, 5.1 - 3.2 + 1) + max(0, -1.7 - 3.2 + 1)")
    assert lines[start + 1 : start + 4] == ["= max(0, 2.9) + max(0, -3.9)", "= 2.9 + 0", "= 2.9"]
    assert lines[-2:] == ["L = (2.9 + 0 + 12.9)/3 = 15.8/3 ≈ 5.27", "Answer: 5.27"]


def test_an_instructors_table_as_json(grade, tmp_path):
    (tmp_path / "scores.csv").write_text("猫;$dog;label\n1,25;2;猫\n0;3;$dog\n", encoding="utf-8")
    problem = json.loads(grade("problem", "svm-table", "--table", "scores.csv", "--format", "json").stdout)
    assert problem["kind"] == "svm-table" and problem["given"]["scores"] == [[1.25, 2], [0, 3]]
    assert [part["answer"] for part in problem["parts"]] == [1.75, 0, 0.875]


def test_the_record_keeps_each_statement_for_the_feedback(set_papers, marked, out):
    set_papers(["1"], problems=["svm-table", "knn-vote"], formats=["json", "html"])
    (paper,) = record.load(out / record.NAME).papers
    (out / "responses.csv").write_text(",".join(["id", *paper.part_names]) + "\n1" + ",1" * len(paper.parts))
    marked(out)
    page = (out / "marks/feedback/1.html").read_text("utf-8")
    for pattern in ("<table>.*?</table>", "<svg.*?</svg>"):
        assert re.search(pattern, (out / "papers.html").read_text("utf-8"), re.S)[0] in page


def worked_solutions(html):
    """Each problem's solutions, which a key and the practice page print alike but for the options' letters."""
    sections = re.findall("<section.*?</section>", html, re.S)
    return {tuple(re.findall('<p class="step">.*?</p>', section)[:2]) for section in sections}


@pytest.mark.parametrize(
    ("problems", "on_the_page"),
    [
        (["svm-table", {"kind": "knn-vote", "difficulty": "hard"}, {"kind": "concept:svm", "count": 3}], 5),
        ([{"kind": "initial-loss", "difficulty": "easy", "count": 2}], 2),
        ([{"kind": "concept", "count": 12}, {"kind": "concept:training", "count": 2}], None),
        ([{"kind": "concept:training", "count": 5}], 2),
        ([{"kind": "concept:training", "count": 7}], 0),
    ],
)
def test_no_paper_shares_a_question_with_the_practice_page(set_papers, out, problems, on_the_page):
    _papers, notes = set_papers(["1"], problems=problems, formats=["json", "html", "practice"], seed="s")
    published = (out / "practice.html").read_text("utf-8")
    papers, _notes = set_papers(map(str, range(1, 40)), problems=problems)
    assert (out / "practice.html").read_text("utf-8") == published
    assert not worked_solutions(published) & worked_solutions((out / "key.html").read_text("utf-8"))
    assert on_the_page in (None, published.count("<section"))
    left_out = len(papers["1"]["problems"]) - published.count("<section")
    assert [note[-2] for note in notes if "practice page" in note] == ([str(left_out)] if left_out else [])


def test_the_instructor_is_told_when_new_papers_take_questions_from_the_old_practice_page(set_papers):
    set_papers("1", problems=["concept:training"], formats=["json", "practice"])
    _papers, notes = set_papers("1", problems=[{"kind": "concept:training", "count": 7}], force=True)
    assert "Withdraw any copy" in notes[-1]


@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_every_paper_has_the_same_parts_as_multiple_choice(set_papers, difficulty):
    papers, _notes = set_papers("123456", problems=list(KINDS), choices=True, difficulty=difficulty)
    parts = [[part for problem in paper["problems"] for part in problem["parts"]] for paper in papers.values()]
    (form,) = {tuple(len(part["options"]) for part in own) for own in parts}
    numbers = [part for part in parts[0] if part["tolerance"] and not isinstance(part["answer"], list)]
    assert sum(bool(part["options"]) for part in numbers) > len(numbers) / 2 and max(form) == 4


def test_a_rerun_remembers_the_settings_and_refreshes_every_format(grade, tmp_path, out):
    (tmp_path / "class.csv").write_text("id\nada\n")
    flags = ["--problems", "knn-vote,concept:svm", "--roster", "class.csv", "--title", "Midterm", "--lang", "zh"]
    grade("problemset", *flags, "--choices", "--difficulty", "hard", "--format", "json,markdown", "--output", out)
    before, key = json.loads((out / "key.json").read_bytes()), (out / "key.md").read_text("utf-8")
    (tmp_path / "class.csv").write_text("id\nada\nbo\n")
    assert grade("problemset", "--format", "moodle", "--output", ".", cwd=out).returncode == 0
    after = json.loads((out / "key.json").read_bytes())
    assert after["title"] == "Midterm" and after["papers"][:1] == before["papers"]
    old, new = (paper["problems"][0] for paper in after["papers"])
    assert new["title"] == old["title"] and new["parts"][0]["options"] and not new["title"].isascii()
    refreshed = (out / "key.md").read_text("utf-8")
    assert refreshed.startswith(key.rstrip()) and "（bo）" in refreshed

    (tmp_path / "class.csv").unlink()
    assert grade("problemset", "--title", "Final", "--output", out).returncode == 0
    assert json.loads((out / "key.json").read_bytes()) == after | {"title": "Final"}
    assert "Final" in (out / "moodle.xml").read_text("utf-8")
    assert grade("problemset", "--no-choices", "--output", out).returncode == 2
    assert grade("problemset", "--no-choices", "--force", "--output", out).returncode == 0
    assert not json.loads((out / "key.json").read_bytes())["papers"][0]["problems"][0]["parts"][0]["options"]


def test_a_student_is_added_to_a_set_of_version_1(grade, tmp_path, out):
    with zipfile.ZipFile(Path(__file__).parent / "set-1.zip") as archive:  # As 0.1.0 wrote it: never regenerate it.
        archive.extractall(out)
    before = json.loads((out / "key.json").read_bytes())
    printed = re.findall('<p class="step">.*?</p>', (out / "key.html").read_text("utf-8"))
    (tmp_path / "class.csv").write_text("id\n1\n2\n3\n4\n")
    done = grade("problemset", "--roster", "class.csv", "--output", out)
    assert done.returncode == 0 and "Withdraw any copy" in done.stdout
    after, key = json.loads((out / "key.json").read_bytes()), (out / "key.html").read_text("utf-8")
    assert after["title"] == "Midterm" and len(before["papers"]) == 3
    for old, new in zip(before["papers"], after["papers"], strict=False):
        assert old["code"] == new["code"]
        assert [problem["parts"] for problem in old["problems"]] == [problem["parts"] for problem in new["problems"]]
    assert re.findall('<p class="step">.*?</p>', key)[: len(printed)] == printed
    added = after["papers"][3]["problems"]
    assert [len(problem["parts"]) for problem in added] == [5, 3, 1, 1, 1] and added[0]["parts"][0]["options"]
    assert {problem["topic"] for problem in added[2:]} == {"svm"}
    assert not worked_solutions((out / "practice.html").read_text("utf-8")) & worked_solutions(key)

    rows = list(csv.reader(io.StringIO((out / "responses.csv").read_text("utf-8-sig"))))
    for row, paper in zip(rows[1:], after["papers"], strict=True):
        row[3:] = [p["letter"] or p["answer"] for problem in paper["problems"] for p in problem["parts"]]
    with (out / "responses.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
    assert [s["score"] for s in json.loads(grade("mark", out, "--format", "json").stdout)["students"]] == [11] * 4


def test_the_sheet_earns_nothing_for_zeros_and_holds_what_a_spreadsheet_spoilt(grade, out):
    grade("problemset", "--problems", "parameter-count,svm-table", "--seed", "1", "--format", "json", "--output", out)
    (paper,) = json.loads((out / "key.json").read_bytes())["papers"]
    key = [part["answer"] for problem in paper["problems"] for part in problem["parts"]]
    spoilt = [*key[:2], f"{key[2]:.2E}", 46024, *key[4:]]
    rows = [["id", "paper", "1a", "1b", "1c", "2a", "2b", "2c", "2d"], ["zero", "v1", *[0] * 7], ["ada", "v1", *spoilt]]
    (out / "filled.csv").write_text("\n".join(",".join(map(str, row)) for row in rows))
    done = grade("mark", out, out / "filled.csv", "--format", "json")
    zero, ada = json.loads(done.stdout)["students"]
    assert done.returncode == 1 and zero["score"] == key.count(0)
    assert [part["part"] for part in ada["parts"] if part["status"] != "right"] == ["1c", "2a"]
    assert (out / "marks/review.csv").read_text("utf-8-sig").count("A spreadsheet may have") == 2


def test_each_command_reads_its_sheet_in_the_encoding_that_is_given(grade, tmp_path, out):
    sheets = {"class": "id,name\n1,Ян\n", "filled": "id,Q1a\n1,да\n", "table": "кот,пёс,label\n1,2,кот\n"}
    for name, text in sheets.items():
        (tmp_path / f"{name}.csv").write_bytes(text.encode("koi8-r"))
    grade("problemset", "--problems", "concept", "--roster", "class.csv", "--encoding", "koi8-r", "--output", out)
    assert grade("problemset", "--output", out).returncode == 0
    (student,) = json.loads(grade("mark", out, "filled.csv", "--encoding", "koi8-r", "--format", "json").stdout)[
        "students"
    ]
    assert (student["name"], student["parts"][0]["typed"]) == ("Ян", "да")
    assert "пёс" in grade("problem", "svm-table", "--table", "table.csv", "--encoding", "koi8-r").stdout
