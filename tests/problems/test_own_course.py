"""An instructor's course brings problems, questions and translations. The course here is the one in the docs."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from grader.audit.problems import audit_problems
from grader.errors import InputError
from grader.problems import formats, record
from grader.problems.formats.mathml import to_html
from grader.problems.formats.plain import to_plain
from grader.problems.loading import load_bank
from grader.problems.plan import make_plan
from grader.problems.problem_sets import write_set

PAGE = (Path(__file__).parents[2] / "docs" / "writing-problems.md").read_text("utf-8")
BLOCKS = dict(reversed(re.findall(r"```(\w+)\n(.*?)```", PAGE, re.S)))  # The first of each language counts.
FILES = {"course.py": BLOCKS["python"], "averages.toml": BLOCKS["toml"], "zh.po": BLOCKS["po"]}

WITH_LINE = """    from grader.authoring.problems.figures import Figure, Line
    draft.statement.append(Figure("A line", 3, 3, (4, 2), [Line("arrow", [(0, 0), {end}])]))
    return draft"""


@pytest.fixture
def course(tmp_path):
    def write(*changes):
        folder = tmp_path / "course"
        folder.mkdir(exist_ok=True)
        for name, text in FILES.items():
            for old, new in changes:
                text = text.replace(old, new)
            (folder / name).write_text(text, "utf-8")
        assert all(old in "".join(FILES.values()) for old, _new in changes)
        return folder

    return write


def test_the_commands_of_the_guide(grade, course, tmp_path):
    folder = course()
    audit, problem, quiz, problemset = (
        grade(*shlex.split(line)[1:], cwd=folder, input="?\n" * 30) for line in BLOCKS["sh"].splitlines()
    )
    assert [done.returncode for done in (audit, problem, quiz, problemset)] == [0] * 4
    assert "2/2" in audit.stdout and "Find their mean." in problem.stdout
    assert set(re.findall(r"\d+/10  (.*)", quiz.stdout)) == {"The mean of a batch", "Concept"}
    assert "batch-mean, 1 question" in grade("list", "--course", folder).stdout
    assert "求它们的平均值" in grade("problem", "batch-mean", "--course", folder, "--lang", "zh").stdout

    # The set finds its course again after both have moved, and keeps its papers though the kind has changed.
    papers = record.load(folder / "exam" / record.NAME).papers
    moved = course(("randint(1, 20)", "randint(30, 50)")).rename(tmp_path / "moved")
    assert grade("problemset", "--output", "moved/exam", "--variants", 31).returncode == 0
    *kept, added = record.load(moved / "exam" / record.NAME).papers
    assert kept == papers and min(added.problems[0].given["values"]) >= 30

    (moved / "course.py").unlink()
    total = sum(added.problems[0].given["values"])
    sheet = moved / "exam" / "responses.csv"
    sheet.write_text(sheet.read_text("utf-8-sig").replace(f"{added.code},,", f"{added.code},{total},{total}"), "utf-8")
    first, second, *_rest = json.loads(grade("mark", "moved/exam", "--format", "json").stdout)["students"][-1]["parts"]
    assert (first["status"], second["mistake"]) == ("right", "not_averaged")


def test_a_handout_carries_only_what_is_marked_for_practice(grade, course, tmp_path):
    secret_kind = 'ProblemKind("SECRET-kind", "SECRET", draw, pose)'
    secret_question = '[SECRET-question]\nask = "SECRET?"\nright = ["a", "b"]\nwrong = [["c", "d"]]\n'
    folder = course(
        ("draw, pose)", "draw, pose, practice=True)"),
        ("[BATCH_MEAN]", f"[BATCH_MEAN, {secret_kind}]"),
        ("[mean-outlier]", f"{secret_question}[mean-outlier]\npractice = true"),
        ("msgid", 'msgid "SECRET?"\nmsgstr "机密"\n\nmsgid "The mean of a batch"\nmsgstr "批均值"\n\nmsgid'),
        ("randint(1, 20)", "randint(1, 3)"),
    )
    (folder / "course.toml").write_text('base = "basics"\nexercises = ["gd_step"]\n')
    assert grade("handout", "--course", folder, "--output", "out").returncode == 0
    bank = load_bank(str(folder))
    flags = {"course": str(folder), "problems": ["batch-mean", "concept:averages"], "variants": 30, "seed": "1"}
    write_set(make_plan(None, flags, tmp_path / "exam"), False)
    practised = [problem.given for problem in bank.handed_out("batch-mean", "medium")]
    assert not [p for p in record.load(tmp_path / "exam" / record.NAME).problems if p.given in practised]

    shutil.rmtree(folder)
    out = tmp_path / "out"
    everything = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file() and path.suffix != ".whl")
    assert b"SECRET" not in everything and b"randint" not in everything
    quiz = grade("quiz", "averages", "--count", 2, "--lang", "zh", cwd=out, input="?\n" * 3).stdout
    assert "批均值" in quiz and "Find their mean." in quiz and "What happens to the mean?" in quiz
    assert [topic.name for topic in load_bank(str(out / ".gradlings" / "course")).topics] == [
        "optimization",
        "averages",
    ]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("sum(values), len", "sum(valeus), len", r"course.py:\d+: NameError"),
        ("def pose(values)", "def pose(numbers)", "unexpected keyword argument 'values'"),
        ('{"values": values}', "values", "has to return a dict"),
        ('{"values": values}', '{"values": set(values)}', "has to return a dict"),
        ("    return draft", "", "has to return a Draft"),
        ("> 1)", "> 99)", "None of 5000 draws"),
        ("{NOT_AVERAGED: total}", '{"not_averaged": total}', "needs a Mistake"),
        ("{NOT_AVERAGED: total}", "{NOT_AVERAGED: [total, 1]}", "as many values"),
        ("@a / {N}", "@a * {N}", r"\(b\) `follows` does not lead"),
        ("@a / {N}", "@b", r"\(b\) `follows` does not lead"),
        ("        total / N,", "        float('nan'),", "not a finite number"),
        ("[equation(sum_of(values), num(total))]", "'Add them.'", "are lists"),
        ("[equation(sum_of(values), num(total))]", "[total]", "a string is needed"),
        ("Find their total.", "It costs $5.", "no partner"),
        ("    return draft", "    draft.ask_choice('Which?', ['x', 'y'], 2, [])\n    return draft", "index of one"),
        ("    return draft", WITH_LINE.format(end=(9, 9)), "outside its width"),
        ("Find their total.", "$x^$", "cannot be shown"),
        ("    return draft", "    del draft.parts[1 + total % 2 :]\n    return draft", "the same parts"),
        ("rng.randint", "__import__('random').randint", "all randomness"),
        ("rng.randint(1, 20)", "_i + 1", "the same numbers"),
    ],
)
def test_the_audit_names_what_is_wrong_with_a_kind(course, old, new, words):
    bank = load_bank(str(course((old, new))))
    ((kind, complaint),) = audit_problems(bank, bank.topics, 20).complaints
    assert kind == "batch-mean" and re.search(words, complaint), complaint


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("[BATCH_MEAN]", "BATCH_MEAN", "a list of ProblemKind"),
        ('"batch-mean"', '"batch mean"', "cannot have the id"),
        ("[mean-outlier]", "[batch-mean]", "have the id batch-mean"),
        ('"averages.toml"', '"lost.toml"', "Cannot read .*lost.toml"),
        ("ask =", "question =", "mean-outlier: a question is a table"),
        ("ask =", "hint = 1\nask =", "“hint”"),
        (', "That is the change in the total."', "", "each option with its reason"),
        ("It stays as it was", "It grows by 10", "have to differ"),
        ("$10 / N$", "$10", "no partner"),
        ("平均值", "{mean}", "a name in braces"),
        ("msgstr", "msgstring", "Cannot read .*zh.po"),
    ],
)
def test_a_bad_declaration_is_refused_when_the_course_loads(course, old, new, words):
    with pytest.raises(InputError, match=words):
        load_bank(str(course((old, new))))


def test_a_kind_that_would_mark_wrongly_sets_no_papers(grade, course, tmp_path):
    done = grade("problemset", "--course", course(("@a /", "@a *")), "--problems", "batch-mean", "--output", "exam")
    assert done.returncode == 2 and "batch-mean: (b) `follows`" in done.stderr
    assert not (tmp_path / "exam" / record.NAME).exists()


def test_every_format_takes_an_instructors_kind_with_arrays_figures_and_other_tex(course):
    tex = r"$\text{layer 2}: \left( \sigma + 7 \right)$"
    as_array = ('{"values": values}', '{"values": __import__("numpy").array(values)}')
    slanting = ("    return draft", WITH_LINE.format(end=(3, 3)))
    problem = load_bank(str(course(as_array, slanting, ('"Find their total."', f'r"{tex}"')))).generate(
        "batch-mean", "1"
    )
    assert all(formats.of_problem(name, problem, True) for name in formats.FORMATS if name != "pdf")
    assert to_plain(tex) == "layer 2: ( σ + 7 )"
    assert re.findall(r"(?<![\dx/#A-Z])\d\b", to_html(tex).replace("&#x000A0;", " ")) == ["2", "7"]


def test_networks_is_asked_by_name_and_never_by_a_bare_concept(course):
    folder = course((', questions="averages.toml"', ""))
    basics = [question for topic in load_bank().topics for question in topic.questions]
    for bank in (load_bank(), load_bank(str(folder))):
        assert bank.questions_for("concept") == basics
        assert bank.generate("adam-step", "1").topic == bank.generate("concept:optimizers", "1").topic == "optimizers"
