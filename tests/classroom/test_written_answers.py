"""Written answers go from a source notebook's class, through the marking page, to the LMS."""

import base64
import io
import json
import zipfile

import numpy as np
import pytest
from PIL import Image

from grader.classroom.written import rendering
from grader.submissions.written import MAX_PICTURES, written_answer

HOSTILE = (
    "<script>document.title = 'x'</script><img src=x onerror=alert(1)> ![a](http://remote.invalid/a.png) "
    r"[b](javascript:alert(1)) $\href{javascript:alert(1)}{c} \text{<b>d</b>}$ $\newcommand{\e}{\e\e}\e$"
)
DRAWING = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9" onload="alert(1)"><script>alert(1)</script>'
    '<image href="http://remote.invalid/a.png"/><rect width="5" height="5"/></svg>'
)


def picture(width, height):
    saved = io.BytesIO()
    Image.fromarray(np.random.default_rng(0).integers(256, size=(height, width), dtype=np.uint8)).save(saved, "PNG")
    return base64.b64encode(saved.getvalue()).decode()


def notebook(answer, **more):
    def role(id, **flags):
        return {"nbgrader": {"grade_id": id, "schema_version": 3, **flags}}

    code = {"cell_type": "code", "outputs": [], "execution_count": None}
    cells = [
        {**code, "source": "x = 1", "metadata": role("x", solution=True)},
        {**code, "source": "assert x == 1", "metadata": role("x_test", grade=True, points=1)},
        {"cell_type": "markdown", "source": "<b>Why</b> is $x^2$ convex?", "metadata": {}},
        {
            "cell_type": "markdown",
            "source": answer,
            "metadata": role("why", grade=True, solution=True, points=3),
            **more,
        },
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


@pytest.mark.slow
def test_marking_on_the_page_with_names_hidden(marks, source, sheet, table, queries, tmp_path, page):
    sketch = {"attachments": {"a b.png": {"image/png": picture(20, 10)}}}
    work = {
        "quillada_401_9001_hw.ipynb": notebook("Since $f'' > 0$: ![](attachment:a%20b.png) By Ada Quill", **sketch),
        "raybob_402_9002_hw.ipynb": notebook(HOSTILE),
        "wucy_403_9003_hw.ipynb": notebook("No idea."),
        "madi_404_9004_hw.ipynb": notebook("No idea."),
        "poed_405_9005_hw.ipynb": notebook("YOUR ANSWER HERE"),
    }
    course = sheet(notebook("The model answer."), "course/hw.ipynb")
    rows = marks(source(work), "--course", course, "--out-of", 4, "--hide-names", only=None)
    assert (rows["401"]["status"], rows["401"]["score"], rows["401"]["why"]) == ("needs_marking", "1", "")
    assert "still unmarked: 4" in marks.printed and [row["ID"] for row in table("canvas.csv")] == ["", "405"]

    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "out" / "written" / "why.html").as_uri())
    shown = page.locator("body").inner_text()
    assert "The model answer." in shown and "<script>" in shown and "Quill" not in shown and "<b>Why" not in shown
    assert page.locator("main :is(a, b, script, img)").evaluate_all("all => all.map(one => one.naturalWidth)") == [20]
    assert page.locator("aside math").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    for words, score, comment in [
        ("Since", "2,5", "- Nearly; =well"),
        ("No idea", "0", "See 3.2"),
        ("script", "9", ""),
    ]:
        card = page.locator(".card", has_text=words)
        card.locator("[name=score]").fill(score)
        card.locator("[name=comment]").fill(comment)
    page.on("dialog", lambda dialog: dialog.accept())
    page.reload()
    assert page.locator("#left").inner_text() == "1"
    page.locator(".card", has_text="Since").locator("[name=score]").press("Enter")
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.type("1")
    with page.expect_download() as download:
        page.locator("#save").click()
    download.value.save_as(tmp_path / "out" / download.value.suggested_filename)

    marks(only=None)
    assert {row["ID"]: row["hw"] for row in table("canvas.csv")[1:]} == {
        "401": "3.5",
        "402": "2",
        **dict.fromkeys(["403", "404", "405"], "1"),
    }
    assert {row["id"]: row["after"] for row in table("changes.csv")} == {"401": "3.5", "402": "2"}
    assert "unmarked" not in queries() and "Quill" not in repr(table("written.csv"))
    report = (tmp_path / "out" / "reports" / "401.html").read_text("utf-8")
    with zipfile.ZipFile(tmp_path / "out" / "feedback.zip") as archive:
        returned = archive.read("quillada_401_9001_feedback.ipynb").decode()
    for text in (report, returned):
        assert "- Nearly; =well" in text and "2.5/3" in text and "model answer" not in text and "See 3.2" not in text


def test_an_answer_is_bounded_and_its_pictures_only_draw():
    outputs = [{"data": {"image/svg+xml": DRAWING}}, {"data": {"image/png": picture(1500, 400)}}]
    outputs += [{"data": {"image/png": "AAAA"}}, None, {"data": {"text/html": "<script>"}}]
    outputs += [{"data": {"image/png": picture(2, 2)}}] * 20
    cells = [{"cell_type": "code", "source": ["plot", "()"], "outputs": outputs}, {"source": "a" * 10**6}]
    parts = written_answer("", cells).parts
    kinds = [part.kind for part in parts]
    assert kinds == [
        "code",
        "picture",
        "picture",
        "notice",
        "notice",
        *["picture"] * (MAX_PICTURES - 3),
        "markdown",
        "notice",
    ]
    drawing, photo = (base64.b64decode(part.text.partition(",")[2]) for part in parts[1:3])
    assert b"rect" in drawing and b"alert" not in drawing and b"remote" not in drawing
    assert Image.open(io.BytesIO(photo)).width == 1400 and len(parts[-2].text) < 30_000


def test_only_a_matrix_gets_brackets():
    html = rendering.prose("\\begin{align}\nA &= \\begin{bmatrix}1\\end{bmatrix}^T\n\\end{align}")
    assert html.count("<mtable") == 2 and html.count('<mtable class="plain"') == 1 and "&#x0005" not in html


@pytest.mark.slow
def test_marks_follow_students_who_are_given_each_others_ids(grade, marks, source, sheet, table):
    def why(*args):
        return {row["name"]: row["why"] for row in marks(*args, only=None).values()}

    work = {f"{who}_assignsubmission_file/hw.ipynb": notebook(f"{who} says so.") for who in ("Ada_7", "Bo_8")}
    why(source(work), "--course", sheet(notebook("The model answer."), "course/hw.ipynb"))
    ada, bo = (row["ref"] for row in table("written.csv"))
    sheet("id,exercise,score\n7,why,1\n", "out/written-ann.csv")
    assert why() == {"Ada": "1", "Bo": ""}
    sheet(f"id,exercise,score,ref\n8,why,3,{bo}\n", "out/written-ben.csv")
    done = grade("class", "--output", "out", "--roster", sheet("id,name\n8,Ada\n7,Bo\n"))
    assert done.returncode == 2 and "written-ann.csv, row 2: the ids have changed" in " ".join(done.stderr.split())
    sheet(f"id,exercise,score,ref\n7,why,1,{ada}\n", "out/written-ann.csv")
    assert why() == why() == {"Ada": "1", "Bo": "3"}
    assert [(row["id"], row["status"]) for row in table("written.csv")] == [("8", "marked"), ("7", "marked")]
