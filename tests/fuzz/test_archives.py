"""Whatever a download's members are called, each is given to someone or listed, and pages stay in their folder."""

import contextlib
import io
import re
import zipfile
from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st

from grader.classroom import enrolment, pages
from grader.classroom.intake import Intake
from grader.classroom.store import Store
from grader.errors import InputError
from grader.storage.outputs import Folder
from grader.submissions.reading import read
from grader.submissions.submitted_files import is_their_work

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


def code_of(number):
    return f"def f():\n    return {number}\n"


def zipped(members, method=zipfile.ZIP_STORED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for number, name in enumerate(members):
            archive.writestr(name, code_of(number))
    return buffer.getvalue()


@given(names)
@example(members=["HW_ada_attempt_0001-01-01-00-00-00_knn.py"])
@example(members=["𠮷" * 60 + "!.py"])
def test_any_names(tmp_path, members):
    (tmp_path / "class.zip").write_bytes(zipped(members))
    store, queries = Store(tmp_path / "out"), []
    intake = Intake(store, ["knn.py"])
    try:
        intake.add(tmp_path / "class.zip", None, None)
    except InputError:
        assert not [name for name in members if name.endswith(".py") and is_plain(name)]
        return
    students = enrolment.enrol(intake.work, None, queries)

    kept = [store.file(digest).decode() for one in intake.work for _path, digest in one.files]
    assert len(set(kept)) == len(kept)
    superseded = sum(len(source.queries) for source in intake.sources.values())
    plain = [code_of(n) for n, name in enumerate(members) if name.endswith(".py") and is_plain(name)]
    assert len(set(plain) - set(kept)) <= superseded
    assert len({one.digest for one in intake.work if one.files}) == sum(bool(one.files) for one in intake.work)
    assert sum(one.sender.kind == "unplaced" for one in intake.work) <= len(queries)

    names = pages.names([student.person.id for student in students])
    assert len({name.casefold() for name in names}) == len(students)
    for name in names:
        assert PurePosixPath(name).parts[:-1] == PureWindowsPath(name).parts[:-1] == ("reports",)
    Folder(store.folder, "class").write(dict.fromkeys(names, b"page"), tidy=True)


def is_plain(name):
    return all(map(is_their_work, re.split(r"[\\/]", name)))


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
