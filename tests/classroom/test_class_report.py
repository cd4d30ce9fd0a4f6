"""What the class report tells an instructor to teach again, and to whom."""

import numpy as np

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"
SKIPS_A_FEATURE = L1.replace(".sum", "[..., 1:].sum")
SKIPS_IT_IN_A_LOOP = """
def l1_distances(A, B):
    return [[sum(abs(a[d] - b[d]) for d in range(len(a) - 1, 0, -1)) for b in B] for a in A]
"""


def test_the_class_report(marks, source, tmp_path, page):
    work = [L1 + RIGHT] * 3 + [L1 + WRONG, WRONG, WRONG, RIGHT]
    marks(source({f"s{n}.py": code for n, code in enumerate(work)}), only="gd_step,l1_distances")
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((tmp_path / "out" / "class.html").as_uri())
    assert page.locator(".histogram > div").all_inner_texts() == ["2", "", "", "", "", "2", "", "", "", "3"]
    assert "gd_uphill" in page.locator("#lessons").inner_text()
    assert page.locator("#lessons a").all_inner_texts() == ["s3", "s4", "s5"]
    correlation = np.corrcoef([1, 1, 1, 0, 0, 0, 1], [1, 1, 1, 1, 0, 0, 0])[0, 1]
    cells = [text.strip() for text in page.locator("#exercises td").all_inner_texts()]
    assert cells[1:4] == ["0%", "–", "3"]  # Three never wrote l1_distances, which does not make it difficult.
    assert cells[5:8] == ["43%", f"{correlation:.2f}", "0"]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_students_are_grouped_by_what_their_code_does(marks, source, sheet, tmp_path, page):
    work = {
        "ada": SKIPS_A_FEATURE + RIGHT + "# Only Ada wrote <b>this</b>.\n",
        "ben": SKIPS_IT_IN_A_LOOP + RIGHT,
        "cy": L1.replace(".sum", "[..., :-1].sum") + RIGHT,
        "dan": L1.replace("np.abs", "3 * np.abs") + RIGHT,
        "eve": L1.replace("np.abs", "5 * np.abs") + RIGHT,
        "fay": "def gd_step(W, dW, lr):\n    raise NotImplementedError\n",
    }
    roster = sheet("id\n" + "\n".join([*work, "gus"]))
    overrides = sheet("id,exercise,score,reason\ncy,l1_distances,7,Nearly\n", "by-hand.csv")
    files = source({f"{name}.py": code for name, code in work.items()})
    marks(files, "--roster", roster, "--overrides", overrides, only="gd_step,l1_distances")
    assert "l1_distances: ada, ben" in marks.printed
    page.goto((tmp_path / "out" / "class.html").as_uri())
    lessons = page.locator(".lesson").all()
    groups = [lesson.locator(".names a").all_inner_texts() for lesson in lessons]
    assert groups[0] == ["ada", "ben"] and sorted(groups[1:]) == [["cy"], ["dan"], ["eve"]]
    assert "def l1_distances" in lessons[0].inner_text()
    assert page.locator("#not-started a").all_inner_texts() == ["gus", "fay"]
    row = page.locator("#students tr", has=page.get_by_role("link", name="cy"))
    assert row.locator("td").all_inner_texts()[1:] == ["17", "7*", "10", "* l1_distances overridden: 0 → 7 (Nearly)"]
    page.locator("#students tr", has_text="ada").get_by_role("link", name="code").click()
    assert work["ada"] in page.locator("#all-code").inner_text()
    assert [file.name for file in (tmp_path / "out").rglob("*.html") if b"Only Ada" in file.read_bytes()] == [
        "ada.html"
    ]


def test_a_mistake_that_very_many_made_gets_its_line_once_unless_all_are_asked_for(marks, source, tmp_path):
    def pages_with_a_line():
        return sum("likely line to fix" in file.read_text("utf-8") for file in (tmp_path / "out/reports").iterdir())

    marks(source({f"s{n}.py": WRONG for n in range(21)}))
    assert pages_with_a_line() == 1
    assert "likely line to fix" in (tmp_path / "out" / "class.html").read_text("utf-8")
    marks("--find-all-lines")
    assert pages_with_a_line() == 21
