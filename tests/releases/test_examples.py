"""What followed a release's manual still runs."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
import zipfile

import pexpect
import pytest

# The changelog gives the upgrade step for each of these.
CHANGED = {("grader.authoring.Exercise", "adapter"), ("grader.check", "course")}


@pytest.fixture
def blocks(released):
    def of(page, language):
        text = (released / "examples" / f"{page}.md").read_text(encoding="utf-8")
        return re.findall(rf"^```{language}\n(.*?)^```", text, re.S | re.M)

    return of


@pytest.fixture
def commands(blocks):
    """The arguments of each `grade` in a page's shell blocks."""

    def of(page):
        lines = re.findall(r"(?:^|&& )grade ([^&#\n]*)", "".join(blocks(page, "sh")), re.M)
        return [shlex.split(line) for line in lines]

    return of


def succeed(grade, *words, **options):
    done = grade(*words, **options)
    assert done.returncode == 0, (words, done.stdout, done.stderr)
    return done.stdout


def missing_keys(then, now, place=""):
    if isinstance(then, dict):
        now = now or {}
        inner = [key for name in then.keys() & now.keys() for key in missing_keys(then[name], now[name], name)]
        return [f"{place}.{name}" for name in then.keys() - now.keys()] + inner
    if isinstance(then, list):
        return [key for pair in zip(then, now or [{}], strict=False) for key in missing_keys(*pair, place)]
    return []


def test_flags_and_signatures_are_kept(root, released):
    then = json.loads((released / "said" / "interface.json").read_bytes())
    now = json.loads(subprocess.check_output([sys.executable, root / "tests" / "releases" / "interface.py"]))
    for command, flags in then["flags"].items():
        assert set(flags) <= set(now["flags"][command]), command
    for name, old in then["signatures"].items():
        new = now["signatures"][name]
        by_position = [parameter["name"] for parameter in old if parameter["kind"] != "KEYWORD_ONLY"]
        assert [parameter["name"] for parameter in new[: len(by_position)]] == by_position, name
        added = {parameter["name"]: parameter for parameter in new}
        for parameter in (parameter for parameter in old if (name, parameter["name"]) not in CHANGED):
            assert parameter.items() - {("required", True)} <= added.pop(parameter["name"]).items(), name
        assert not [parameter for parameter in added.values() if parameter["required"]], name


def test_json_keys_are_kept(grade, released):
    for name, words in [
        ("said/course-bo.json", ["run", "folders/bo", "--course", "course"]),
        ("exam/marks/marks.json", ["mark", "exam"]),
    ]:
        then = json.loads((released / name).read_bytes())
        now = json.loads(grade(*words, "--format", "json").stdout)
        assert (missing_keys(then, now), now["schema"]) == ([], then["schema"])


def test_the_readme_s_function_and_the_exit_codes(grade, blocks, released):
    (released / "svm.py").write_text(blocks("README", "python")[0])
    done = grade("run", "svm.py")
    assert (done.returncode, bool(re.search(r"8/10 +reg_grad_half", done.stdout))) == (1, True)
    assert grade("run", "svm.py", "--only", "svm_loss", "--fail-under", "80").returncode == 0
    assert grade("run", "absent.py").returncode == 2


def test_check_in_a_script(blocks, released):
    (released / "script.py").write_text(blocks("README", "python")[0] + blocks("students", "python")[0])
    assert "reg_grad_half" in subprocess.check_output([sys.executable, "script.py"], cwd=released, text=True)


def test_a_student_starts(grade, command, commands, released):
    init, watch = commands("students")
    succeed(grade, *init)
    with pexpect.spawn(command, watch, cwd=released / init[-1], timeout=120) as watching:
        watching.expect(r"linear_algebra\.py")


def test_problems(grade, blocks, commands, released):
    shutil.rmtree(released / "exam")
    shutil.copy(released / "sitters.csv", released / "class.csv")
    for words in commands("problems"):
        if words[0] == "mark":  # The manual has the sheet filled in by now.
            with open(released / "exam" / "responses.csv", "r+", encoding="utf-8") as sheet:
                filled = sheet.read().replace(",,", ",1,", 1)
                sheet.seek(0)
                sheet.write(filled)
        succeed(grade, *words, input="q\n")
    (released / "set.toml").write_text(blocks("problems", "toml")[0])
    succeed(grade, "problemset", "set.toml", "--output", "midterm", "--format", "html")  # A PDF needs a browser.
    assert "Midterm" in (released / "midterm" / "papers.html").read_text(encoding="utf-8")


def test_a_class_with_overrides(grade, blocks, commands, released):
    shutil.rmtree(released / "hw1")
    grade_class, export = commands("instructors")
    succeed(grade, *grade_class, "--no-find-lines")
    (released / "hw1" / "overrides.csv").write_text(blocks("instructors", "csv")[0])
    succeed(grade, *grade_class, "--no-find-lines")
    with open(released / "hw1" / "gradebook.csv", encoding="utf-8-sig", newline="") as file:
        scores = {row["id"]: row["score"] for row in csv.DictReader(file)}
    assert (scores["4021"], scores["4022"]) == ("27.5", "40")
    succeed(grade, *export)
    assert (released / "box" / "Dockerfile").exists()


def test_a_course_is_written_and_shipped(grade, blocks, commands, released):
    shutil.rmtree(released / "hw1")
    shutil.rmtree(released / "handout")
    for block in blocks("authoring", "python"):
        path = released / block.splitlines()[0].removeprefix("# ")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(block)
    shutil.copy(released / "mine" / "solutions" / "hinge.py", released / "a_students_file.py")
    for words in (*commands("authoring"), *commands("ci")):
        succeed(grade, *words, *(["--seeds", "2", "--mutants", "2"] if words[0] == "audit" else []))
    (released / "mine" / "course.toml").write_text(blocks("authoring", "toml")[0])
    report = json.loads(grade("run", "a_students_file.py", "--course", "mine", "--format", "json").stdout)
    assert (report["course"], report["score"], report["max_score"]) == ("Homework 1", 10, 60)


def test_cs231n(grade, commands, root, released):
    shutil.copytree(next((root / "grader" / "courses").glob("cs231n/**/solutions")), released / "assignment1")
    with zipfile.ZipFile(released / "a1.zip", "w") as archive:
        for path in (released / "assignment1").glob("*.py"):
            archive.write(path, path.name)
    for words in commands("cs231n"):
        succeed(grade, *words)


def test_a_lab(grade, blocks, commands):
    """The page's other commands need a finished workspace or a download."""
    words = next(words for words in commands("labs") if "--reference" in words)
    report = json.loads(succeed(grade, *words, "--format", "json", "--budget", "1"))
    assert missing_keys(json.loads(blocks("labs", "json")[0]), report) == []
