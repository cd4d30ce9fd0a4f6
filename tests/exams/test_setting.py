"""An instructor's own questions, versions, and what is printed."""

import json
import re
import subprocess
import zipfile
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from grader.errors import InputError
from grader.problems import formats, markdown, record
from grader.problems.bank import ProblemBank
from grader.problems.formats import own_texts, pdf
from grader.problems.marking import mark_problem
from grader.problems.plan import make_plan
from grader.problems.problem_sets import write_set

FOR_STUDENTS = ["papers.html", "papers.md", "papers.tex", "papers.json", "online/001.html"]


def set_from(tmp_path, text):
    (tmp_path / "set.toml").write_text(text, "utf-8")
    write_set(make_plan(tmp_path / "set.toml", {"formats": ["json"]}, tmp_path / "set"), False)
    return record.load(tmp_path / "set/record.json")


def test_own_content_reaches_every_format_and_its_solution_reaches_no_student(midterm):
    with zipfile.ZipFile(midterm.folder / "canvas.zip") as archive:
        canvas = "".join(archive.read(name).decode() for name in archive.namelist() if name.endswith(".xml"))
        assert sum(name.startswith("images/") for name in archive.namelist()) == 2
    for_staff = [canvas, *map(midterm.text, ["key.html", "key.md", "key.tex", "key.json", "moodle.xml"])]
    for text in [*for_staff, *map(midterm.text, FOR_STUDENTS)]:
        assert "one hour" in text and "Which letter comes" in text
        assert re.search(r"pictures/\w+\.png|data:image/png|(PLUGINFILE@@|images)/\w+\.png", text)
        assert ("Halve it" in text) == bool(re.search(r"\.jpg|image/jpeg", text)) == (text in for_staff)
    for name in [*FOR_STUDENTS, "practice.html"]:
        assert "3.71" not in midterm.text(name)
    assert "Which letter" not in midterm.text("practice.html")
    assert [path.suffix for path in (midterm.folder / "pictures").iterdir()] == [".png"]

    assert re.findall(r"<points_per_item>(.*?)<", canvas) == [*["2.5"] * 4, *["1"] * 8, "3"]
    numerical = ElementTree.fromstring(midterm.text("moodle.xml")).find("question[@type='numerical']")
    assert [numerical.findtext(tag) for tag in ("defaultgrade", "answer/text")] == ["3", "3.71"]


def test_html_in_markdown_stays_text(midterm, page):
    page.goto((midterm.folder / "papers.html").as_uri())
    paper = page.locator("article").first
    assert paper.locator(".instructions").inner_text() == (
        'You have one hour. <b id="x">No</b> phones, whether they cost $5 or $10.'
    )
    assert not paper.locator("#x, i").count() and paper.locator("strong, em, .prose mfrac").count() == 3
    assert paper.get_by_alt_text("A plot").evaluate("image => image.naturalWidth") == 300
    assert 'id="x"' not in MarkdownIt("commonmark").render(midterm.text("papers.md"))


@pytest.mark.parametrize(
    ("text", "formulas"),
    [
        (r"A 32$\times$32 image and a 3$\times$3 filter", [r"\times", r"\times"]),
        (r"Find \( \arg\max_k a \), \(x\)2 and \[b^2\]", [r"\arg\max_k a", "x", "b^2"]),
        (r"It costs $5 or $10 for each $x$, and $2 - y $ more", ["x", "2 - y "]),
        (r"`\(code\)`, \\(a\\), \$x\$ and $$a \\[2pt] b$$", [r"a \\[2pt] b"]),
    ],
)
def test_formulas_are_found_as_instructors_write_them(tmp_path, text, formulas):
    (problem,) = set_from(tmp_path, f"problems = [{{ question = '{text}', answer = 1 }}]").problems
    assert [node.content for node in markdown.nodes(problem.parts[0].prompt, *markdown.FORMULAS)] == formulas


def test_chinese_needs_no_space_beside_its_emphasis():
    assert own_texts.to_html("**注意：**请看*“图”*和 a * b。", is_inline=True) == (
        "<strong>注意：</strong>请看<em>“图”</em>和 a * b。"
    )


def test_a_picture_on_hundreds_of_papers_is_held_once(midterm, page, monkeypatch):
    monkeypatch.setattr(own_texts, "_MAX_REPEATED_BYTES", 0)
    html = formats.of_set("html", record.load(midterm.folder / "record.json"))["papers.html"].decode()
    page.set_content(html)
    assert html.count("data:image/png") == 1 and page.get_by_alt_text("A plot").first.bounding_box()["width"] == 300


def test_versions_ask_the_same_questions_with_other_numbers_and_orders(midterm):
    papers = list(midterm.papers.values())
    assert [paper["version"] for paper in papers] == [1, 2] * 4
    assert [row["paper"] for row in midterm.rows("responses.csv")] == [papers[0]["code"], papers[1]["code"]] * 4
    assert papers[0]["problems"][2]["given"] == {"question": "hinge-range"}
    for one, other in zip(papers[0]["problems"], papers[1]["problems"], strict=True):
        first, second = one["parts"][0], other["parts"][0]
        if first["options"]:
            assert first["prompt"] == second["prompt"] and first["letter"] != second["letter"]
            assert sorted(first["options"].values()) == sorted(second["options"].values())
        elif one["kind"] != "own question":
            assert one["given"] != other["given"]
    assert midterm.text("key.html").count("<article") == 2


def test_a_rerun_keeps_each_students_version_and_takes_new_points_and_a_mended_key(exam):
    before = exam.papers
    (exam.root / "class.csv").write_text(exam.text("../class.csv").replace("name\n", "name\n009,Ivy\n"), "utf-8")
    exam.set_again("answer = 3.71, points = 3", "answer = 4.5, points = 5")
    (exam.root / "my plot.png").rename(exam.root / "moved.png")
    write_set(make_plan(None, {}, exam.folder), False)
    assert {id: exam.papers[id]["code"] for id in before} == {id: paper["code"] for id, paper in before.items()}
    assert exam.key("001")["Q7a"] == "4.5" and exam.papers["009"]["points"] == 23
    assert "data:image/png" in exam.text("online/009.html")
    (exam.root / "moved.png").rename(exam.root / "my plot.png")
    with pytest.raises(InputError, match="could no longer be marked"):
        exam.set_again('["a", "b", "c"]', '["b", "a", "c"]')


def test_the_manuals_example_sets_what_it_says(tmp_path, root):
    (tmp_path / "class.csv").write_text("id\nada\nbo\ncy")
    exam = set_from(tmp_path, re.search("```toml(.*?)```", (root / "docs/exams.md").read_text("utf-8"), re.S)[1])
    assert [paper.version for paper in exam.papers] == [1, 2, 1] and exam.papers[0].problems[0].points == 10


def test_a_question_that_is_left_out_is_on_no_paper(tmp_path):
    (tmp_path / "class.csv").write_text("\n".join(["id", *"abcdefgh"]))
    settings = 'roster = "class.csv"\nexclude = ["hinge-range"]\nproblems = [{ kind = "concept:svm", count = 5 }]'
    exam = set_from(tmp_path, settings)
    asked = {problem.given["question"] for problem in (*exam.problems, *exam.practice.problems)}
    assert len(asked) > 5 and "hinge-range" not in asked


@pytest.mark.parametrize(
    ("entry", "right", "wrong"),
    [
        ("answer = 3.5", ["3.5", "7/2", "3,50"], ["3.54", "4"]),
        ("answer = 3", ["3", "3.0"], ["3.4"]),
        ("answer = 3.14159, decimals = 2", ["3.14", "pi"], ["3.1"]),
        ("answer = 100, tolerance = 2", ["98", "101.5"], ["103"]),
        ("answer = 0.3, tolerance = 0", ["0.1 + 0.2"], ["0.301"]),
        ("answer = [[1, 2], [3, 4.5]]", ["1 2; 3 4.5"], ["1 3; 2 4.5"]),
        ('options = ["b", "a"], answer = "a", shuffle = false', ["B", "b", "(b)"], ["A", "a"]),
        ("options = [10, 20.0], answer = 20, shuffle = false", ["B", "20.0"], ["10"]),
    ],
)
def test_what_passes_for_an_own_answer(tmp_path, entry, right, wrong):
    (problem,) = set_from(tmp_path, f'problems = [{{ question = "?", {entry} }}]').problems
    statuses = [mark_problem(problem.parts, [typed])[0].status for typed in (*right, *wrong)]
    assert statuses == ["right"] * len(right) + ["wrong"] * len(wrong)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ('question = "Why?"', "“Why.”.*no `answer`"),
        ('question = "Why?", options = ["a", "b"], answer = "c"', "“c” is not one of its options"),
        ('question = "Why?", options = ["a", "a"], answer = "a"', "different options"),
        ('question = "Why?", options = [true, false], answer = 1', "text in quotes or a number"),
        ('question = "Why?", answer = "3.5"', "number without quotes"),
        ('question = "Why?", answer = nan', "number without quotes"),
        ('question = "Why?", answer = [[1, 2], [3]]', "vector or matrix"),
        ('question = "Why?", answer = 1, points = -1', "above 0"),
        ('question = "Why?", answer = 1, point = 2', "“point”"),
        ('question = "Why?", answer = 1.26, decimals = 1, tolerance = 0.01', "outside its `tolerance`"),
        ('question = " ", answer = 1', "is empty"),
        (r'question = "$\frac{1}{2}$", answer = 1', "single quotes"),
        (r'question = "$2 \times 3$", answer = 1', "single quotes"),
        (r"question = '$\input{x}$', answer = 1", "cannot be shown"),
        (r"question = '$\frac{1}{2$', answer = 1", "cannot be shown"),
        ('question = "![](gone.png)", answer = 1', "Cannot read.*gone.png"),
        ('question = "![](set.toml)", answer = 1', "not a PNG"),
        ('question = "![](my plot.png)", answer = 1', "<my plot.png>"),
        ('question = "![](https://example.org/a.png)", answer = 1', "offline"),
        ('kind = "hinge-rang"', "Did you mean hinge-range"),
        ('kind = "hinge-range", count = 2', "only once"),
        ("points = 2", "needs a `kind` or a `question`"),
    ],
)
def test_a_bad_entry_is_named(tmp_path, entry, message):
    with pytest.raises(InputError, match=f"(?s)Entry 2 of `problems`.*{message}"):
        set_from(tmp_path, f'problems = ["norms", {{ {entry} }}]')
    assert not (tmp_path / "set").exists()


def test_many_problems_of_one_kind_take_few_draws_each(tmp_path, monkeypatch):
    draws, generate = [], ProblemBank.generate
    monkeypatch.setattr(ProblemBank, "generate", lambda *arguments: draws.append(1) or generate(*arguments))
    (paper,) = set_from(tmp_path, 'problems = [{ kind = "dot-product", count = 40 }]').papers
    assert len({json.dumps(problem.given) for problem in paper.problems}) == 40
    assert len(draws) < 4 * 40, "the paper, the practice page and its trial paper take one draw for each problem"


def test_every_printed_page_is_headed_and_each_paper_has_sheets_of_its_own(midterm, browser, program):
    exam = record.load(midterm.folder / "record.json")
    document = pdf.render(exam, exam.papers[:3], False)
    text = subprocess.run([program("pdftotext"), "-layout", "-", "-"], input=document, capture_output=True).stdout
    heads = [page.strip().partition("\n")[0] for page in text.decode().split("\f")[:-1]]
    count = len(heads) // 3
    assert count % 2 == 0
    assert [" ".join(head.split()) for head in heads] == [
        f"{paper.name} ({paper.id}) Version {paper.version} · Paper {paper.code} page {number} of {count}"
        for paper in exam.papers[:3]
        for number in range(1, count + 1)
    ]


def test_room_follows_the_solution_and_is_the_same_on_every_paper(midterm):
    papers = record.load(midterm.folder / "record.json").papers
    (rooms,) = {tuple(part.room for part in paper.parts) for paper in papers}
    room = dict(zip(papers[0].part_names, rooms, strict=True))
    assert room["Q2a"] > room["Q2b"] > room["Q3a"] == 0
    assert '<table class="boxes grid"><tr><td></td><td></td></tr><tr>' in midterm.text("papers.html")
    assert "Halve it" not in midterm.text("key-answers.html") and midterm.text("key-answers.md").count("3.71") == 2
