import json
import re

import pytest

CRASH = """
def l2_distances(A, B):
    a_squares = np.sum(A**2, axis=1)
    b_squares = np.sum(B**2, axis=1)
    squares = a_squares - 2 * A @ B.T + b_squares
    return np.sqrt(np.maximum(squares, 0))
"""
HOSTILE = r"""
def gd_step(W, dW, lr):
    print("<script>document.title = 'run'</script> [bold red]markup[/] :smile: \x1b[2J\x1b]0;title\x07 \u202e")
    raise ValueError("</pre><img src=x onerror=alert(1)> [/nothing] \ud800")  # <b>comment</b>
"""


def test_one_mistake_takes_one_short_panel_at_80_columns(write, grade):
    lines = grade("run", write("def gd_step(W, dW, lr): return W + lr * dW")).stdout.splitlines()
    assert len(lines) <= 16
    assert max(map(len, lines)) <= 80
    assert any("yours     new W = [[1]]" in line for line in lines)


def test_the_terminal_shows_a_students_text_as_text(write, grade):
    shown = grade("run", write(HOSTILE, "[red]a.py"), env={"FORCE_COLOR": "1", "COLUMNS": "100"}).stdout
    assert "[bold red]markup[/]" in shown and "[/nothing]" in shown and "[red]a.py" in shown
    assert "\x1b[2J" not in shown and "\x07" not in shown and "\u202e" not in shown


@pytest.mark.parametrize(
    ("env", "has_colour"),
    [
        ({}, False),
        ({"FORCE_COLOR": "1", "TERM": "xterm"}, True),
        ({"FORCE_COLOR": "1", "TERM": "xterm", "NO_COLOR": "1"}, False),
    ],
)
def test_colour(grade, env, has_colour):
    assert ("\x1b[31m" in grade("demo", env=env).stdout) == has_colour


def test_a_terminal_without_unicode(grade):
    done = grade("demo", env={"PYTHONIOENCODING": "ascii"})
    assert done.stdout.isascii()
    assert "x svm_loss" in done.stdout


@pytest.fixture
def shown(grade, page, tmp_path):
    def open_report(*arguments):
        grade(*arguments, "--format", "html", "--output", "report.html")
        requests = []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        assert len(requests) == 1
        return page

    return open_report


def test_the_page_marks_only_the_numbers_that_differ(shown):
    section = shown("demo").locator("#svm_loss")
    assert section.locator(".expected td").all_inner_texts() == ["0", "2"]
    assert section.locator(".expected mark").all_inner_texts() == ["2"]
    assert section.locator(".actual mark").all_inner_texts() == ["1"]


def test_the_page_fits_a_phone_and_follows_the_colour_scheme(shown):
    page = shown("demo")
    page.set_viewport_size({"width": 340, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 340
    brightness = "getComputedStyle(document.body).backgroundColor.match(/\\d+/g).map(Number)[0]"
    light = page.evaluate(brightness)
    page.emulate_media(color_scheme="dark")
    assert page.evaluate(brightness) < 50 < 200 < light


def test_the_page_shows_a_students_text_as_text(shown, write):
    page = shown("run", write(HOSTILE, "<i>a.py"))
    assert page.locator("script, img, b, i").count() == 0
    words = page.inner_text("body")
    assert all(part in words for part in ("<script>", "</pre><img", "<b>comment</b>", "<i>a.py"))


def test_the_readme_shows_the_real_output(root, tmp_path, grade):
    code, shown = re.findall(r"```(?:python|text)\n(.*?)```", (root / "README.md").read_text("utf-8"), re.S)[:2]
    (tmp_path / "svm.py").write_text(code, "utf-8")
    verdict, _total, _gap, *panel = grade("run", "svm.py").stdout.splitlines()
    assert [verdict.rstrip(), *panel] == shown.splitlines()


def test_a_crash_gives_the_line_to_fix_then_the_line_that_raised_the_cause_and_the_input(write, grade):
    lines = grade("run", write(CRASH, "a.py")).stdout.splitlines()
    parts = ("a.py:3  likely line to fix", "a.py:5  this line raised", "is (M,)", "ValueError", "input ")
    positions = [next(number for number, line in enumerate(lines) if part in line) for part in parts]
    assert positions == sorted(positions) and len(lines) < 24


def test_the_page_lists_the_code_with_its_shapes_before_what_is_still_to_do(shown, write):
    page = shown("run", write(CRASH, "work/a.py").parent, "--only", "l1_distances,l2_distances")
    page.set_viewport_size({"width": 375, "height": 700})
    assert page.locator("section").first.get_attribute("id") == "l2_distances"
    assert page.locator("#all-exercises td code").all_inner_texts() == ["l2_distances", "l1_distances"]
    assert page.locator(".line.to-fix .number, .line.symptom .number").all_inner_texts() == ["3", "5"]
    assert page.locator(".line.to-fix .shape").inner_text() == "(M,)"
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.mark.parametrize("level", ["mistakes", "checks"])
def test_a_course_that_limits_feedback_shows_no_line_to_fix_and_no_values(write, grade, tmp_path, level):
    course = tmp_path / "course.toml"
    course.write_text(f'base = "basics"\nfeedback = "{level}"\n')
    arguments = ("run", write(CRASH), "--course", course, "--only", "l2_distances", "--format")
    result = json.loads(grade(*arguments, "json").stdout)["exercises"][0]
    assert not any(cause["suspects"] or cause["example"] for cause in result["causes"])
    assert level == "mistakes" or result["explanation"] is None
    assert [suspect["line"] for suspect in result["suspects"]] == ([5] if level == "mistakes" else [])
    assert "a_squares = " not in grade(*arguments, "html").stdout


def test_two_faults_each_get_their_line_and_their_input(write, grade):
    code = """
    def softmax_loss(W, X, y, reg):
        rows, p = np.arange(len(X)), np.exp(X @ W - (X @ W).max(axis=1, keepdims=True))
        p /= p.sum(axis=1, keepdims=True)
        loss = -np.log(p[rows, y]).sum() + reg * np.sum(W * W)
        p[rows, y] -= 1
        return loss, X.T @ p / len(X) + reg * W
    """
    arguments = ("run", write(code, "a.py"), "--only", "softmax_loss")
    assert re.findall(r"\d\. a\.py:(\d)|(input) ", grade(*arguments).stdout) in (
        [(first, ""), ("", "input"), (second, ""), ("", "input")] for first, second in ("57", "75")
    )
    assert sorted(re.findall(r"line=(\d)", grade(*arguments, "--format", "github").stdout)) == ["5", "7"]
