"""Whatever a download's members are called, each is given to someone or listed, and pages stay in their folder."""

import contextlib
import io
import zipfile
from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st

from grader.classroom import enrolment, layouts, output, source
from grader.classroom.handins import Bundle
from grader.errors import InputError
from grader.submissions.reading import read

PIECES = [
    *"_/\\.- :%\n\t1a李é٣𠮷",
    *("..", "-1", "(2)", "con", "LATE", "anon", "text.html", ".py", ".zip", ".ipynb", ".txt", "4021", "9" * 30),
    *("_assignsubmission_file", "_attempt_", "0001-01-01-00-00-00", "9999-12-31-23-59-59", "𠮷" * 60),
]
PATTERNS = [
    "{}_4021_998877_{}.py",
    "ada_{}_{}_knn.py",
    "anon_{}_998877_{}.py",
    "{}_12_assignsubmission_file/{}.py",
    "HW_{}_attempt_2026-10-02-12-00-00_{}.py",
    "HW_{}_attempt_{}_knn.py",
    "{}/{}.py",
    "{}{}",
]

pieces = st.lists(st.sampled_from(PIECES), max_size=3).map("".join)
names = st.sampled_from(PATTERNS).flatmap(
    lambda pattern: st.lists(st.builds(pattern.format, pieces, pieces).filter(bool), min_size=1, unique=True)
)


def zipped(members, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for number, name in enumerate(members):
            archive.writestr(name, f"def f():\n    return {number}\n")
    return buffer.getvalue()


@given(names)
@example(members=["HW_ada_attempt_0001-01-01-00-00-00_knn.py"])
@example(members=["𠮷" * 60 + "!.py"])
def test_any_names(tmp_path, members):
    (tmp_path / "class.zip").write_bytes(zipped(members))
    with source.opened(tmp_path / "class.zip", tmp_path / "out", []) as entries:
        _layout, download = layouts.sort(entries, None, ["knn.py"], True)
        given_out = [entry.open for handin in download.handins for entry in handin.entries]
        assert len(set(given_out)) == len(given_out)
        code = [entry for entry in entries if entry.path.endswith(".py") and entry.open not in given_out]
        assert len(code) <= len(download.strays) or download.queries

        places = enrolment.enrol(download.handins, None, [])
        pages = output.page_names([place.person.id for place in places])
        assert len({page.casefold() for page in pages}) == len(places)
        for page in pages:
            assert PurePosixPath(page).parts[:-1] == PureWindowsPath(page).parts[:-1] == ("reports",)
            output.write_if_changed(tmp_path / "out" / page, page.encode())
        for handin in download.handins:
            assert Bundle.of(handin).digest()


@given(
    st.sampled_from([zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]),
    st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), min_size=1, max_size=4),
)
@example(method=zipfile.ZIP_BZIP2, damage=[(300, 0)])  # a member with no name
@example(method=zipfile.ZIP_STORED, damage=[(394, 0)])  # a member said to be empty
def test_a_damaged_zip_is_read_rightly_or_refused(tmp_path, method, damage):
    data = bytearray(zipped(["李/knn.py", "svm.py"], method))
    for position, byte in damage:
        data[position % len(data)] = byte
    (tmp_path / "work.zip").write_bytes(data)
    with contextlib.suppress(InputError):
        for file in read(tmp_path / "work.zip").graded:
            assert file.text in ("def f():\n    return 0\n", "def f():\n    return 1\n")
