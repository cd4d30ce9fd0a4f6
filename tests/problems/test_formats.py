import json
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from markdown_it import MarkdownIt

from grader.errors import InputError
from grader.problems import formats
from grader.problems.loading import load_bank
from grader.problems.model import Paper, ProblemSet

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

GAP = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_V):((?:\\.|[^}])*)\}")


@pytest.mark.parametrize("format", ["html", "markdown", "latex", "json", "online"])
def test_papers_are_the_same_whatever_the_answers_are(format):
    def written(problems):
        paper = Paper("1", "Ada", "CODE", problems)
        papers, *key = formats.of_set(format, ProblemSet("Test", "seed", True, [paper], paper)).values()
        return papers, key

    def with_other_answer(part):
        wrong = [(option.value,) for option in part.options if (option.value,) != part.answer]
        answer = wrong[0] if wrong else tuple(value + 1 for value in part.answer)
        return replace(part, answer=answer, steps=[], slips=[], follows=[], figure=None)

    problems = [BANK.generate(kind, "1", choices=True) for kind in [*KINDS, "concept"]]
    papers, key = written(problems)
    other_papers, other_key = written([replace(p, parts=list(map(with_other_answer, p.parts))) for p in problems])
    assert papers == other_papers and (key != other_key or format == "online")


def test_papers_do_not_name_the_concept_question(whole_set, whole_key):
    assert whole_key[0]["problems"][-2]["given"]["question"]
    assert json.loads((whole_set / "papers.json").read_bytes())["papers"][0]["problems"][-2]["given"] == {}


def test_markdown_keeps_names_as_text(whole_set, awkward_name):
    blocks = MarkdownIt("commonmark").parse((whole_set / "papers.md").read_text("utf-8"))
    (line,) = [block.children for block in blocks if "赵磊" in block.content]
    assert [(piece.type, piece.content) for piece in line] == [("text", f"Name: {awkward_name} (418)")]


def test_latex_keeps_names_as_text(whole_set):
    source = (whole_set / "papers.tex").read_text("utf-8")
    assert r"\$y\$\textless{}/b\textgreater{} \textbackslash{}input\{z\} 5\% {[}a{]}(b) \_\&\# 赵磊" in source
    assert source.startswith("% !TEX program = xelatex") and "xeCJK" in source


def test_latex_compiles_with_every_kind_and_a_chinese_name(whole_set, tmp_path):
    if not shutil.which("xelatex") or subprocess.run(["kpsewhich", "xeCJK.sty"], capture_output=True).returncode:
        pytest.skip("needs xelatex with xeCJK")
    command = ["xelatex", "-no-pdf", "-halt-on-error", "-interaction=batchmode", whole_set / "key.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=300)
    log = (tmp_path / "key.log").read_text("utf-8", errors="replace")
    assert done.returncode == 0, log[-2000:]
    assert "Missing character" not in log and "Overfull" not in log


def test_pdf_without_a_browser_says_what_to_do(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match="PDF needs Chromium.*--format html"):
        formats.check("pdf")


def test_moodle_has_a_category_of_variants_for_each_problem(whole_set, whole_key):
    questions = ElementTree.parse(whole_set / "moodle.xml").getroot().findall("question")
    categories = [question.findtext("category/text") for question in questions[::3]]
    assert len(set(categories)) == len(whole_key[0]["problems"])
    assert categories[0] == "$course$/top/Test &lt;i&gt;1&lt;//i&gt; &amp; $2$/01 norms"
    for variant, paper in enumerate(whole_key, 1):
        for question, problem in zip(questions[variant::3], paper["problems"], strict=True):
            if problem["kind"] == "concept":
                fractions = [answer.get("fraction") for answer in question.findall("answer")]
                assert fractions == ["100" if letter == problem["parts"][0]["letter"] else "0" for letter in "ABCD"]
            else:
                check_gaps(GAP.findall(question.findtext("questiontext/text")), problem["parts"])
    for rich in (element for question in questions for element in question):
        used = re.findall(r'@@PLUGINFILE@@/([^"]+)', rich.findtext("text") or "")
        assert used == [file.get("name") for file in rich.findall("file")]


def check_gaps(gaps, parts):
    worth = set()
    for part in parts:
        own = [gaps.pop(0) for _value in np.ravel(part["answer"])]
        worth.add(sum(int(weight) for weight, _type, _options in own))
        for (_weight, _type, text), value in zip(own, np.ravel(part["answer"]), strict=True):
            options = text.split("~")
            (right,) = [i for i, option in enumerate(options) if not option.startswith("%0%")]
            if part["letter"]:
                assert "ABCD"[right] == part["letter"] and options[right].startswith("=")
            else:
                assert right == 0 and options[-1].startswith("%0%*"), "the first match decides"
                assert list(map(float, options[0][1:].split(":"))) == pytest.approx([value, part["tolerance"]])
    assert not gaps and len(worth) == 1


def test_canvas_has_a_group_of_variants_for_each_part(whole_set, whole_key):
    with zipfile.ZipFile(whole_set / "canvas.zip") as archive:
        listed = [f.get("href") for f in ElementTree.fromstring(archive.read("imsmanifest.xml")).iterfind(".//{*}file")]
        assert sorted(archive.namelist()) == sorted(["imsmanifest.xml", *listed])
        source = archive.read(listed[0])
    assert set(re.findall(r'FILEBASE%24/([^"]+)', source.decode())) == set(listed[2:])
    groups = ElementTree.fromstring(source).findall(".//{*}section/{*}section")
    assert {group.findtext(".//{*}selection_number") for group in groups} == {"1"}
    for variant, paper in enumerate(whole_key):
        parts = [part for problem in paper["problems"] for part in problem["parts"]]
        for group, part in zip(groups, parts, strict=True):
            item = group.findall("{*}item")[variant]
            if part["letter"]:
                labels = [label.get("ident") for label in item.iterfind(".//{*}response_label")]
                (scoring,) = [c for c in item.iterfind(".//{*}respcondition") if c.find("{*}setvar") is not None]
                assert "ABCD"[labels.index(scoring.findtext(".//{*}varequal"))] == part["letter"]
                continue
            # Canvas takes every listed number for a right one, so there must be no other.
            asked = re.search(r"only (?:value|the value in row) (\d+)(?: and column (\d+))?", "".join(item.itertext()))
            place = tuple(int(number) - 1 for number in asked.groups() if number) if asked else ()
            value, tolerance = np.array(part["answer"])[place], part["tolerance"]
            numbers = [float(test.text) for test in item.iterfind(".//*[@respident]")]
            assert numbers == pytest.approx([value, value - tolerance, value + tolerance])


def test_canvas_is_not_given_an_answer_that_it_would_take_for_zero():
    with pytest.raises(InputError, match="below 0.0001"):
        formats.of_problem("canvas", BANK.classic("svm-vs-softmax"), True)


def test_canvas_shows_no_key_or_solution_on_submission(whole_set):
    with zipfile.ZipFile(whole_set / "canvas.zip") as archive:
        (name,) = [name for name in archive.namelist() if name.endswith("assessment_meta.xml")]
        quiz = ElementTree.fromstring(archive.read(name))
    assert (quiz.findtext("{*}show_correct_answers"), quiz.findtext("{*}hide_results")) == ("false", "always")


def test_moodle_can_draw_no_text_as_an_emoticon(whole_set):
    root = ElementTree.parse(whole_set / "moodle.xml").getroot()
    texts = [rich.findtext("text") for rich in root.iterfind(".//*[@format='html']")]
    assert any("(h)" in text for text in texts)
    for text in texts:
        # Moodle filters each option and each feedback of a gap by itself, and so the text between the gaps.
        in_gaps = [piece for gap in GAP.findall(text) for piece in re.split(r"~|(?<!\\)#", gap[2])]
        for piece in [*GAP.split(text)[::4], *in_gaps]:
            exposed = re.sub(r'<span class="nolink">.*?</span>|</?(p|br|table|tr|th|td)\b[^>]*>', "", piece)
            assert re.fullmatch(r" *|(=|%0%)(\*|-?[\d.]+:[\d.]+)?", exposed), exposed
