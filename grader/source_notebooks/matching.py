"""Tells which cell of the source each of a student's cells is: by its metadata, id or text, or else by its place."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import takewhile

from grader.source_notebooks.model import SourceCell
from grader.source_notebooks.saved_cells import SavedCell

# Otter adds these to the cells that it hands out.
ADDED_BY_OTTER = re.compile(r"<!-- (BEGIN|END) QUESTION -->|^_Points:_ [\d.]+$", re.M)
_BINDING = re.compile(r"^(?:(?:async +)?def +(\w+)|class +(\w+)|([\w, ]{1,200})(?::[^=\n]{1,80})?=(?!=))", re.M)
_ALIKE = 0.6
_MAX_UNKNOWN = 2000  # Only so many cells are compared with the source's. Any beyond them run as the student's own.


@lru_cache(maxsize=4096)
def lines_of(text: str) -> frozenset[str]:
    """Spaces are left out, and so is the kind of quotes, which a formatter changes."""
    lines = ADDED_BY_OTTER.sub("", text).replace("'", '"').split("\n")
    return frozenset("".join(line.split()) for line in lines) - {""}


@lru_cache(maxsize=4096)
def names_bound_by(text: str) -> frozenset[str]:
    return frozenset(name for found in _BINDING.findall(text) for name in re.findall(r"\w+", " ".join(found)))


@lru_cache(maxsize=4096)
def words_of(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[A-Za-z_0-9]+|[^\W\x00-\x7f]", ADDED_BY_OTTER.sub("", text)))


def is_untouched(cell: SavedCell, origin: SourceCell) -> bool:
    """Its comments may be gone, as they are from a statement of a script."""
    own, given = lines_of(cell.text), lines_of(origin.student_text or "")
    return own <= given and all(origin.kind == "code" and line.startswith("#") for line in given - own)


class Matching:
    """Several of the student's cells may have one origin, since a cell can be copied or split."""

    def __init__(self, source: Sequence[SourceCell], cells: Sequence[SavedCell]) -> None:
        self.source, self.cells = source, cells
        self.origins: dict[int, int] = {}  # For the index of a student's cell, this is that of the source's.
        self._given = {index: cell for index, cell in enumerate(source) if cell.student_text is not None}
        self._uses = Counter(line for cell in self._given.values() for line in lines_of(cell.student_text or ""))
        self._answer_names = {name for cell in source if cell.role == "answer" for name in names_bound_by(cell.text)}
        by_text = self._by_text()
        self.labelled = self._by_label(by_text)
        self.origins = by_text | self.labelled
        for index in self._unfound(are_answers=False):
            self._find_edited(index)
        # Answers may share their names, so each first gets what stands in its own place.
        for index in self._unfound(are_answers=True):
            self._find_answer(index, self.gap_of(index))
        for index in self._unfound(are_answers=True):
            self._find_answer(index, range(len(cells)))
        for index in self._left_as_stubs():
            self._find_answer(index, [*self.gap_of(index), *self._added_below(index)])
        self.likeness = len(set(self.origins.values()))  # What follows is no sign that this is the assignment.
        for index in self._unfound(are_answers=True):
            self._find_by_place(index)
        self._find_parts_of_tests()

    def copies_of(self, index: int) -> list[int]:
        return sorted(place for place, origin in self.origins.items() if origin == index)

    def place_before(self, index: int) -> int:
        """Returns where the student has the nearest cell above this one of the source, or -1."""
        nearest = max((origin for origin in self.origins.values() if origin < index), default=None)
        return -1 if nearest is None else self.copies_of(nearest)[0]

    def added_after(self, place: int) -> list[int]:
        """Returns the student's own cells that follow, up to the next one that is known."""
        return list(takewhile(lambda other: other not in self.origins, range(place + 1, len(self.cells))))

    def gap_of(self, index: int) -> list[int]:
        """Returns the student's own cells where this one of the source would be."""
        before = self.origins.get(self.place_before(index))
        places = [-1] if before is None else self.copies_of(before)
        return [added for place in places for added in self.added_after(place)]

    def _added_below(self, index: int) -> list[int]:
        """Returns the student's own cells right below this answer, and right below each of its tests."""
        later = (other for other in self._given if other > index)
        tests = takewhile(lambda other: self.source[other].role == "test", later)
        places = [place for other in (index, *tests) for place in self.copies_of(other)[-1:]]
        return [added for place in places for added in self.added_after(place)]

    def _unfound(self, are_answers: bool) -> list[int]:
        found = set(self.origins.values())
        return [i for i, cell in self._given.items() if i not in found and (cell.role == "answer") == are_answers]

    def _left_as_stubs(self) -> list[int]:
        written = {i for place, i in self.origins.items() if not is_untouched(self.cells[place], self.source[i])}
        return sorted(index for index in set(self.origins.values()) - written if self.source[index].role == "answer")

    def _by_text(self) -> dict[int, int]:
        """Finds the cells that are as they were given, or as the source has them, if no other is the same."""
        owners: dict[tuple[bool, frozenset[str]], set[int]] = {}
        for index, cell in self._given.items():
            for text in (cell.student_text or "", cell.text):
                owners.setdefault((cell.kind == "code", lines_of(text)), set()).add(index)
        found = {}
        for place, own in enumerate(self.cells):
            candidates = owners.get((own.kind == "code", lines_of(own.text)), ())
            if len(candidates) == 1 and lines_of(own.text):
                (found[place],) = candidates
        return found

    def _by_label(self, by_text: dict[int, int]) -> dict[int, int]:
        ids = {cell.id: index for index, cell in self._given.items() if cell.id}
        grade_ids = {cell.grade_id: index for index, cell in self._given.items() if cell.grade_id}
        by_id = {place: ids[cell.id] for place, cell in enumerate(self.cells) if cell.id in ids}
        # Some editors number the cells afresh, so that an id passes to another cell.
        given = {index for index in by_text.values() if self.source[index].role != "answer"}
        if any(by_text.get(place) != index for place, index in by_id.items() if place in by_text or index in given):
            by_id = {}
        labelled = dict(by_id)
        for place, cell in enumerate(self.cells):
            if (index := grade_ids.get(str(cell.nbgrader.get("grade_id")))) is not None:
                labelled[place] = index
        # A copy of a locked cell keeps its metadata, and may then be filled with the student's own code.
        for index in {index for index in labelled.values() if self.source[index].role in ("locked", "test")}:
            places = [place for place, origin in labelled.items() if origin == index]
            real = max(places, key=lambda place: (self.resemblance(place, index), place in by_id, place))
            labelled = {place: origin for place, origin in labelled.items() if origin != index or place == real}
        return labelled

    def resemblance(self, place: int, index: int) -> float:
        own, given = words_of(self.cells[place].text), words_of(self.source[index].student_text or "")
        return 2 * len(own & given) / (len(own) + len(given) or 1)

    def _free(self, kind: str) -> list[int]:
        places = (place for place, cell in enumerate(self.cells) if (cell.kind == "code") == (kind == "code"))
        return [place for place in places if place not in self.origins][:_MAX_UNKNOWN]

    def _share_kept(self, place: int, index: int) -> float:
        """Returns how much the student's cell has of the lines that no other cell of the source has."""
        telling = {line for line in lines_of(self.source[index].student_text or "") if self._uses[line] == 1}
        return len(telling & lines_of(self.cells[place].text)) / (len(telling) or 1)

    def _answers(self, place: int, index: int) -> bool:
        """Tells whether the student's cell defines a name of an answer's, which that cell of the source does not."""
        own = names_bound_by(self.cells[place].text) - names_bound_by(self.source[index].text)
        return self.cells[place].kind == "code" and not self._answer_names.isdisjoint(own)

    def _find_edited(self, index: int) -> None:
        gap = set(self.gap_of(index))
        scores = {
            place: max(self.resemblance(place, index), self._share_kept(place, index)) + (place in gap) / 10
            for place in self._free(self.source[index].kind)
            if not self._answers(place, index)
        }
        self._take_best(index, scores, _ALIKE)

    def _find_answer(self, index: int, places: Iterable[int]) -> None:
        origin, before = self.source[index], self.place_before(index)
        names = names_bound_by(origin.text) if origin.kind == "code" else frozenset()
        scores = {}
        for place in sorted(set(self._free(origin.kind)).intersection(places)):
            shared = len(names & names_bound_by(self.cells[place].text)) / (len(names) or 1)
            if evidence := max(shared, self._share_kept(place, index)):
                scores[place] = evidence + (place > before) / 4
        self._take_best(index, scores, 0.4)

    def _find_parts_of_tests(self) -> None:
        """Running an edited copy of a test could use up or change what the test itself then needs."""
        tests = {i: words_of(cell.student_text or "") for i, cell in self._given.items() if cell.role == "test"}
        for place in self._free("code") if tests else ():
            text = self.cells[place].text
            words = words_of(text)
            index = max(tests, key=lambda index: (len(words & tests[index]), -len(tests[index])))
            is_test = "assert" in text or self.resemblance(place, index) >= _ALIKE
            if is_test and len(words & tests[index]) > _ALIKE * len(words) and not self._answers(place, index):
                self.origins[place] = index

    def _take_best(self, index: int, scores: dict[int, float], least: float) -> None:
        if scores and max(scores.values()) >= least:
            self.origins[max(scores, key=scores.__getitem__)] = index

    def _find_by_place(self, index: int) -> None:
        free = set(self._free(self.source[index].kind))
        places = [place for place in self.gap_of(index) if place in free and lines_of(self.cells[place].text)]
        # Without the cell above it, a place says too little about whose answer stands there.
        above = max((other for other in self._given if other < index), default=None)
        if places and self.origins.get(self.place_before(index)) == above:
            self.origins[places[0]] = index
