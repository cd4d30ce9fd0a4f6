"""From the sheet and from online papers to the files that an LMS imports."""

import csv
import json
import re
import zipfile
from random import Random

import openpyxl
import pytest

from grader.errors import InputError
from grader.exams.other_keys import Keys, mark_script
from grader.problems import record
from grader.problems.responses import Script


def outcomes(students):
    return {student["id"]: (student["status"], student["score"]) for student in students}


def in_canvas(exam, column="SIS User ID"):
    return {row[column]: list(row.values())[-1] for row in exam.rows("marks/canvas.csv")[1:]}


def test_an_online_paper_goes_from_a_phone_to_the_lms(exam, page, grade):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((exam.folder / "online/001.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.locator("input").first.fill("1 1/2")
    page.locator(".verdict.review").get_by_text("I cannot read that").wait_for()
    assert page.locator("#unreadable").inner_text() == "Cannot be read: 1a."
    for name, answer in (exam.key("001") | {"Q7a": "1"}).items():
        form = page.locator(f"[data-name={name}]")
        if answer.isalpha():
            form.locator(f"[value={answer}]").check()
        else:
            form.locator("input").fill(answer)
    page.goto((exam.folder / "online/003.html").as_uri())
    assert page.locator("#progress").inner_text() == "0 of 13 answered.", "it is the same version, but not theirs"
    page.goto((exam.folder / "online/001.html").as_uri())
    assert page.locator("#progress").inner_text() == "13 of 13 answered."
    with page.expect_download() as saving:
        page.get_by_role("button", name="Save my answers").click()
    page.locator("input").first.fill("0")
    assert "Save again" in page.locator("#notice").inner_text()

    saved = saving.value
    exam.download({f"quillada_4021_9001_{saved.suggested_filename}": saved.path().read_bytes()})
    assert grade("mark", "exam", "download.zip").returncode == 0
    assert in_canvas(exam, "ID") == {"4021": "18"}


def test_a_bad_file_is_listed_and_costs_nobody_else(exam, marked):
    foreign = exam.answer_file("005").replace(exam.papers["005"]["code"], "BCDFGHJK")
    files = {
        "quillada_4021_9001_answers.json": exam.answer_file("001"),
        "quillada_4021_9002_photo.jpg": b"\xff\xd8",
        "chenbo_4022_9003_answers.json": exam.answer_file("001", Q7a="0", saved="2030"),
        "dunncy_4023_9004_answers.json": exam.answer_file("003")[:-9],
        "evansdi_4024_9005_first.json": exam.answer_file("004", saved="2027-01-05T11:00", Q7a=""),
        "evansdi_4024_9006_second.json.txt": exam.answer_file("004").encode("utf-16"),
        "foxed_4025_9007_answers.json": foreign,
        "grayflo_4026_9008_answers.json": exam.answer_file("006", Q7a="<b>three"),
        "strangersam_4099_9009_answers.json": exam.answer_file("007"),
        "赵磊_4028_9010_008.html": exam.text("online/008.html"),
    }
    assert outcomes(marked(exam.folder, exam.download(files))) == {
        **dict.fromkeys(["002", "003", "005", "008"], ("review", None)),
        "001": ("marked", 21),
        "004": ("marked", 18),
        "006": ("review", 18),
        "007": ("absent", None),
    }
    assert in_canvas(exam, "ID") == {"4021": "21", "4024": "18"}
    listed = exam.text("marks/to-check.csv")
    for words in ("photo.jpg", "file of Ada Quill", "damaged", "second file", "BCDFGHJK", "file of Gus", "web page"):
        assert words in listed

    (exam.root / "download.zip").unlink()
    (exam.root / "late.json").write_text(exam.answer_file("003"))
    exam.fill_in({"006": {"Q7a": "3.71"}})
    (exam.folder / "overrides.csv").write_text("id,exercise,score\n2,,5\n")
    marked(exam.folder, exam.root / "late.json")
    assert list(in_canvas(exam, "Student").values()) == ["21", "5", "21", "18", "21"]
    assert sorted(row["id"] for row in exam.rows("marks/changes.csv")) == ["002", "003", "006"]


def test_of_two_files_attached_together_the_one_saved_later_counts(exam, marked):
    files = {
        "quillada_4021_9001_answers (1).json": exam.answer_file("001", saved="2027-01-05T11:00"),
        "quillada_4021_9002_answers.json": exam.answer_file("001", Q7a=""),
        "quillada_4021_9003_working.pdf": "%PDF",
    }
    assert outcomes(marked(exam.folder, exam.download(files)))["001"] == ("marked", 21)
    assert [row["about"] for row in exam.rows("marks/to-check.csv")].count("Ada Quill (001)") == 2


def test_a_single_file_may_have_any_name(exam, marked):
    (exam.root / "answers.txt").write_text(exam.answer_file("001"))
    assert outcomes(marked(exam.folder, exam.root / "answers.txt"))["001"] == ("marked", 21)


def test_a_copy_from_a_sender_who_is_not_known_displaces_nobody(exam, marked):
    attempts = {"001": ("001", "3.71"), "xq": ("001", "0"), "yq": ("002", "3.71"), "zq": ("002", "0")}
    attempts["wq"] = ("003", "3.71")
    files = {
        f"Midterm_{user}_attempt_2027-01-05-10-00-0{second}_a.json": exam.answer_file(id, Q7a=answer)
        for second, (user, (id, answer)) in enumerate(attempts.items())
    }
    found = outcomes(marked(exam.folder, exam.download(files)))
    assert [found[id] for id in ("001", "002", "003")] == [("marked", 21), ("review", None), ("marked", 21)]


def test_moodles_worksheet_is_filled_in_on_its_own_scale(exam, marked):
    rows = ["Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)"]
    rows += ["Participant 51,Ada Quill,Submitted,,42,-", "Participant 52,Bo Chen,Draft (not submitted),,42,-"]
    rows += ["Participant 53,Cy Dunn,No submission,,42,-", "Participant 54,Di Evans,Submitted,,42,-"]
    (exam.root / "worksheet.csv").write_text("\n".join(rows))
    files = {
        "Ada Quill_51_assignsubmission_file/answers.json": exam.answer_file("001", Q7a=""),
        "Bo Chen_52_assignsubmission_file/answers.json": exam.answer_file("002"),
        "Di Evans_54_assignsubmission_file/a.zip": exam.download({"a.json": exam.answer_file("004")}).read_bytes(),
    }
    marked(exam.folder, exam.download(files), roster=exam.root / "worksheet.csv")
    (exam.root / "worksheet.csv").unlink()
    marked(exam.folder)
    grades = {row["Identifier"]: row["Grade"] for row in exam.rows("marks/moodle-worksheet.csv")}
    assert grades == {"Participant 51": "36", "Participant 54": "42"}
    with zipfile.ZipFile(exam.folder / "marks" / "feedback.zip") as archive:
        assert [name.split("_")[1] for name in archive.namelist()] == ["51", "54"]
        assert b"Di Evans" in archive.read("Di Evans_54_assignsubmission_file/feedback.html")


@pytest.mark.parametrize("folder", ["", "all/"])
def test_loose_files_say_whose_they_are(exam, marked, folder):
    files = {"x.json": exam.answer_file("001"), "y.json": exam.answer_file("002")}
    files[f"answers-003-{exam.papers['003']['code']}.json"] = files["answers-001-BCDFGHJK.json"] = "{"
    found = outcomes(marked(exam.folder, exam.download({folder + name: text for name, text in files.items()})))
    assert [found[id] for id in ("001", "002", "003")] == [("marked", 21), ("marked", 21), ("review", None)]


def test_with_no_roster_the_lms_says_whose_a_file_is(exam, marked):
    exam.set_again('roster = "class.csv"', "", force=True)
    files = {"quillada_4021_9001_a.json": exam.answer_file("v2"), "chenbo_4022_9002_a.json": ""}
    assert outcomes(marked(exam.folder, exam.download(files))) == {"4021": ("marked", 21), "4022": ("review", None)}
    assert in_canvas(exam, "ID") == {"4021": "21"}


def test_with_no_roster_the_rows_of_the_versions_are_no_students(exam, marked):
    exam.set_again('roster = "class.csv"', "", force=True)
    blank, answers = exam.text("responses.csv"), ",".join(f'"{answer}"' for answer in exam.key("v2").values())
    (exam.folder / "responses.csv").write_text(f"{blank}71,Ann,2,{answers}\n72,Bob\n", "utf-8")
    assert outcomes(marked(exam.folder)) == {"71": ("marked", 21), "72": ("absent", None)}
    (exam.folder / "responses.csv").write_text(f"{blank}71,Ann,,{answers}\n", "utf-8")
    with pytest.raises(InputError, match="row 4: put the version that 71 sat"):
        marked(exam.folder)


def test_a_script_that_fits_the_other_version_is_held_until_the_sheet_says_so(exam, marked):
    exam.fill_in({"001": exam.key("002"), "002": exam.key("002")})
    assert outcomes(marked(exam.folder))["001"] == ("review", None)
    (row,) = exam.rows("marks/review.csv")
    assert exam.papers["002"]["code"] in row["question"] and "13 of 13" in row["question"]
    assert in_canvas(exam) == {"002": "21"} and not (exam.folder / "marks/feedback/001.html").exists()
    exam.fill_in({"001": {"paper": "v2"}})
    assert outcomes(marked(exam.folder))["001"] == ("marked", 21)


def test_half_right_on_the_other_version_is_held_and_guessing_is_not(midterm):
    versions, rng = record.load(midterm.folder / "record.json").versions, Random(0)
    keys, other = Keys(versions), list(midterm.key("002").values())

    def is_held(typed):
        return bool(keys.better_fit(Script("", "", versions[0], typed), mark_script(versions[0], typed)))

    def guess(answer):
        return rng.choice("ABC") if answer.isalpha() else re.sub(r"[\d.]+", lambda _: str(rng.randrange(9)), answer)

    assert sum(is_held([a if rng.random() < 0.6 else guess(a) for a in other]) for _i in range(100)) >= 90
    assert sum(is_held(list(map(guess, other))) for _i in range(100)) <= 3


def test_overrides_give_part_marks_and_drop_questions(exam, marked):
    wrong = {"Q1d": "999", "Q6a": "?", "Q7a": "three"}
    exam.fill_in({"001": exam.key("001") | wrong, "002": exam.key("002"), "003": exam.key("003") | {"Q3a": ""}})
    rows = ["1,Q1d,1.5,Right method", "001,7 (a),2,", "*,Q6,drop,Ambiguous", "*,Q3a,1,", "002,Q2,1,"]
    (exam.folder / "overrides.csv").write_text("\n".join(["id,exercise,score,reason", *rows]))
    students = marked(exam.folder, out_of=100)
    assert [student["score"] for student in students[:4]] == [18, 17, 20, None] and students[0]["max_score"] == 20
    assert in_canvas(exam) == {"001": "90", "002": "85", "003": "100"}
    assert [row["Midterm"] for row in exam.rows("marks/moodle.csv")] == ["90", "85", "100"]
    assert "Right method" in exam.text("marks/feedback/001.html") and "Ambiguous" in exam.text(
        "marks/feedback/002.html"
    )
    assert "Not marked yet" not in exam.text("marks/feedback/001.html"), "the override and the drop have settled both"
    assert "Halve it" in exam.text("marks/feedback/001.html")
    (exam.folder / "overrides.csv").write_text("id,exercise,score\n*,Q1d,25\n*,Q6,drop\n2,Q6a,1")
    marked(exam.folder)
    for words in ("gives 25 of 2.5 points", "The override of Q6a has no effect"):
        assert exam.text("marks/to-check.csv").count(words) == 1
    for row, message in [("001,Q9a,1", "no exercise Q9a"), ("001,Q1a,drop", "put . for the id"), ("77,Q1a,1", "77")]:
        (exam.folder / "overrides.csv").write_text(f"id,exercise,score\n{row}")
        with pytest.raises(InputError, match=f"row 2: .*{message}"):
            marked(exam.folder)


def test_adjustments_and_answers_from_workbooks(exam, marked):
    exam.fill_in({id: exam.key(id) | {"Q1a": "999"} for id in ("001", "002", "003")})
    tables = {
        "responses": list(csv.reader(exam.text("responses.csv").lstrip("\ufeff").splitlines())),
        "overrides": [["id", "exercise", "score", "adjust"], ["*", "", "", 1], [1, 1, "", -20], [2, "", "EX"]],
    }
    for name, rows in tables.items():
        book = openpyxl.Workbook()
        for row in rows:
            book.active.append(row)
        book.save(exam.folder / f"{name}.xlsx")
    with pytest.raises(InputError, match="Both .*responses.csv and .*responses.xlsx are filled in"):
        marked(exam.folder)
    (exam.folder / "responses.csv").unlink()
    students = marked(exam.folder)
    maximum = students[0]["max_score"]
    assert [student["score"] for student in students[:4]] == [maximum - 10 + 1, None, maximum - 2.5 + 1, None]
    assert in_canvas(exam)["002"] == "EX"
    assert "Q1 is adjusted by -20." in exam.text("marks/feedback/001.html")


def test_the_page_on_the_class_has_each_questions_figures_options_and_slips(exam, marked, page):
    answers = {id: exam.key(id) for id in exam.papers}
    for id in ("001", "002"):
        problems = exam.papers[id]["problems"]
        slip = next(m for m in problems[0]["parts"][3]["mistakes"] if m["id"] == "loss_not_averaged")
        letters = {text: letter for letter, text in problems[5]["parts"][0]["options"].items()}
        answers[id] |= {"Q1d": json.dumps(slip["answer"]), "Q6a": letters["c"]}
        options = problems[2]["parts"][0]["options"]
        answers[id]["Q3a"] = next(letter for letter, text in options.items() if text == "From 0 to 1")
    exam.fill_in(answers)
    (exam.folder / "overrides.csv").write_text("id,exercise,score\n*,Q6a,1")
    marked(exam.folder)
    page.goto((exam.folder / "marks/class.html").as_uri())
    assert page.locator("#questions tr", has_text="Q6a").locator("td").all_inner_texts()[1:] == ["25%", "1.00", "0"]
    slip = page.locator("#slips .lesson", has_text="loss_not_averaged")
    assert slip.locator("a").all_inner_texts() == ["Ada Quill (001)", "Bo Chen (002)"]
    assert "“From 0 to 1”: " in page.locator("#slips .lesson", has_text="hinge-range").inner_text()
    chosen = page.locator("#options .lesson", has_text="Q6a").locator(".chosen").inner_text().replace("✓", "").split()
    assert dict(zip(chosen[::2], chosen[1::2], strict=True)) == {"a": "6", "b": "0", "c": "2"}


def test_a_class_large_enough_for_several_processes_gets_each_student_their_own(grade, tmp_path):
    def papers(count):
        (tmp_path / "class.csv").write_text("\n".join(["id", *(f"s{number}" for number in range(count))]))
        flags = ["--problems", "concept", "--roster", "class.csv", "--seed", "1", "--format", "json"]
        grade("problemset", *flags, "--output", count)
        return json.loads((tmp_path / f"{count}/key.json").read_bytes())["papers"]

    large = papers(130)
    assert large[:25] == papers(25)
    rows = [f"{paper['id']},{paper['problems'][0]['parts'][0]['letter']}" for paper in large]
    (tmp_path / "130/responses.csv").write_text("\n".join(["id,Q1a", *rows]))
    assert "The mean is 1.0 of 1" in grade("mark", "130").stdout
    assert all(
        paper["code"] in (tmp_path / f"130/marks/feedback/{paper['id']}.html").read_text("utf-8") for paper in large
    )
