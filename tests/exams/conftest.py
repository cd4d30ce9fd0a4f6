import csv
import io
import json
import shutil
import zipfile

import pytest
from PIL import Image

from grader.problems.plan import make_plan
from grader.problems.problem_sets import write_set

NAMES = ["Ada Quill", "Bo Chen", "Cy Dunn", "Di Evans", "Ed Fox", "Flo Gray", "Gus Hill", "赵磊"]
SETTINGS = r"""
title = "Midterm"
roster = "class.csv"
variants = 2
seed = "tests"
instructions = '''
    You have **one hour**. <b id="x">No</b> phones, whether they cost $5 or $10.
'''
formats = ["html", "markdown", "latex", "json", "online", "practice", "moodle", "canvas"]
problems = [
    { kind = "svm-table", points = 10 },
    "matrix-product",
    "concept:hinge-range",
    { kind = "concept:svm", count = 2 },
    { question = "Which letter comes *first*?", options = ["a", "b", "c"], answer = "a" },
    { question = '![A plot](<my plot.png>) Find $\frac{x}{2}$ $\text{<i>here</i>}$.', answer = 3.71, points = 3, solution = "Halve it: ![Why](why.jpg)" },
]
"""  # noqa: E501


class Exam:
    """A set of 21 points, in two versions, for students with the ids 001 to 008."""

    def __init__(self, root):
        self.root, self.folder = root, root / "exam"

    def set_again(self, old="", new="", force=False, **flags):
        file = self.root / "exam.toml"
        file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
        return write_set(make_plan(file, flags, self.folder), force)

    def text(self, name):
        return (self.folder / name).read_text("utf-8-sig")

    def rows(self, name):
        return list(csv.DictReader(io.StringIO(self.text(name))))

    @property
    def papers(self):
        return {paper["id"]: paper for paper in json.loads(self.text("key.json"))["papers"]}

    def key(self, id):
        return {
            f"Q{number}{part['label']}": part["letter"] or json.dumps(part["answer"])
            for number, problem in enumerate(self.papers[id]["problems"], 1)
            for part in problem["parts"]
        }

    def fill_in(self, answers):
        rows = [row | answers.get(row["id"], {}) for row in self.rows("responses.csv")]
        with (self.folder / "responses.csv").open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0])
            writer.writeheader()
            writer.writerows(rows)

    def answer_file(self, id, saved="2027-01-05T10:00", **changes):
        heading = {"format": "gradlings answers", "version": 1, "title": "Midterm", "paper": self.papers[id]["code"]}
        return json.dumps(heading | {"id": id, "name": "", "saved": saved, "answers": self.key(id) | changes})

    def download(self, files, name="download.zip"):
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(path, content)
        return self.root / name


@pytest.fixture(scope="session")
def midterm(tmp_path_factory):
    """Tests must leave this as it is."""
    root = tmp_path_factory.mktemp("midterm")
    rows = [f"{number:03},{name}" for number, name in enumerate(NAMES, 1)]
    (root / "class.csv").write_text("\n".join(["id,name", *rows]), "utf-8")
    (root / "exam.toml").write_text(SETTINGS, "utf-8")
    Image.new("RGB", (300, 200), "navy").save(root / "my plot.png")
    Image.new("RGB", (30, 20), "red").save(root / "why.jpg")
    Exam(root).set_again()
    return Exam(root)


@pytest.fixture
def exam(midterm, tmp_path):
    shutil.copytree(midterm.root, tmp_path, dirs_exist_ok=True)
    return Exam(tmp_path)
