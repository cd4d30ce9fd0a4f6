"""Whatever a download's members are called, each is given to someone or listed, and pages stay in their folder."""

import io
import re
import zipfile
from collections import Counter
from pathlib import PurePosixPath, PureWindowsPath

from hypothesis import example, given
from hypothesis import strategies as st

from grader.classroom import enrolment, pages
from grader.classroom.sources import ClassSources
from grader.classroom.store import ClassStore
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
@example(members=["ada_4021_998877_knn.py", "ada_4021_998878_knn-1.py", "bo_4022_998879_knn.py"])
@example(members=["ada_4021_998877_knn.py", "team_2_4022_998878_knn.py"])  # The second can be read in two ways.
def test_any_names(tmp_path, members):
    (tmp_path / "class.zip").write_bytes(zipped(members))
    store, queries = ClassStore(tmp_path / "out"), []
    class_sources = ClassSources(store, ["knn.py"])
    try:
        class_sources.add(tmp_path / "class.zip", None, None)
    except InputError:
        assert not [name for name in members if name.endswith(".py") and is_plain(name)]
        return
    students = enrolment.enrol(class_sources.work, None, queries)

    kept = [store.file(digest).decode() for one in class_sources.work for _path, digest in one.files]
    assert len(set(kept)) == len(kept)
    (source,) = class_sources.sources.values()
    superseded = sum("later one" in item.message for item in source.to_check)
    plain = [code_of(n) for n, name in enumerate(members) if name.endswith(".py") and is_plain(name)]
    assert len(set(plain) - set(kept)) <= superseded
    assert len({one.digest for one in class_sources.work if one.files}) == sum(
        bool(one.files) for one in class_sources.work
    )
    assert sum(one.sender.kind == "unplaced" for one in class_sources.work) <= len(queries)

    names = pages.names([student.person.id for student in students])
    assert len({name.casefold() for name in names}) == len(students)
    for name in names:
        assert PurePosixPath(name).parts[:-1] == PureWindowsPath(name).parts[:-1] == ("reports",)
    Folder(store.folder, "class").write(dict.fromkeys(names, b"page"), tidy=True)


def is_plain(name):
    return all(map(is_their_work, re.split(r"[\\/]", name)))


def test_a_damaged_zip_is_read_rightly_or_refused(tmp_path):
    methods = [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
    outcomes = Counter()

    def texts_after(method, damage):
        data = bytearray(zipped(["李/knn.py", "svm.py"], method))
        for position, byte in damage:
            data[position % len(data)] = byte
        (tmp_path / "work.zip").write_bytes(data)
        try:
            return sorted(file.text for file in read(tmp_path / "work.zip").graded)
        except InputError:
            return []

    @given(st.sampled_from(methods), st.lists(st.tuples(st.integers(0, 400), st.integers(0, 255)), max_size=4))
    @example(method=zipfile.ZIP_BZIP2, damage=[(300, 0)])  # A member has no name.
    @example(method=zipfile.ZIP_STORED, damage=[(394, 0)])  # A member is said to be empty.
    def try_damage(method, damage):
        texts = texts_after(method, damage)
        assert set(texts) <= {code_of(0), code_of(1)}
        outcomes[len(texts)] += 1

    for method in methods:
        assert texts_after(method, []) == [code_of(0), code_of(1)]
    try_damage()
    # Damage to a date costs nothing, damage to a member costs that member, and damage to the index costs all.
    assert outcomes.keys() == {0, 1, 2}
