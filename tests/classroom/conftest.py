import csv
import io
import zipfile

import pytest


@pytest.fixture
def zipped():
    def make(files):
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return buffer.getvalue()

    return make


@pytest.fixture
def source(tmp_path, zipped):
    """Writes a download, as a zip or as the folder that it unpacks to."""

    def make(files, form="zip", called="download"):
        if form == "zip":
            (tmp_path / f"{called}.zip").write_bytes(zipped(files))
            return tmp_path / f"{called}.zip"
        for name, content in files.items():
            path = tmp_path / called / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / called

    return make


@pytest.fixture
def sheet(tmp_path):
    def write(text, name="roster.csv", encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text, encoding=encoding)
        return tmp_path / name

    return write


@pytest.fixture
def table(tmp_path):
    def read(name):
        with open(tmp_path / "out" / name, encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    return read


@pytest.fixture
def marks(grade, table):
    """Grades gd_step for a class, and gives the gradebook's rows by id."""

    def run(*args, only="gd_step"):
        done = grade("class", "--output", "out", *(["--only", only] if only else []), *args)
        assert done.returncode == 0, done.stderr
        run.printed = done.stdout
        return {row["id"]: row for row in table("gradebook.csv")}

    return run


@pytest.fixture
def queries(table):
    return lambda: "\n".join(f"{row['about']}: {row['message']}" for row in table("to-check.csv"))
