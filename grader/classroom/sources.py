"""Adds sources to a class, which keeps a copy of all the code. No source takes anyone out of the class."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from grader.classroom import layouts, listing, work
from grader.classroom.handins import HandIn, Sender
from grader.classroom.store import ClassStore, StoredSource
from grader.classroom.work import Work
from grader.errors import InputError
from grader.language import _, listed


class ClassSources:
    """Holds the sources by their paths. The class has them only once they are put in the store."""

    def __init__(
        self, store: ClassStore, chapter_files: Collection[str], is_wanted: work.IsWanted = work.may_hold_code
    ) -> None:
        self._store, self._chapter_files, self._is_wanted = store, chapter_files, is_wanted
        self.sources = store.sources()

    @property
    def work(self) -> list[Work]:
        return [one for known in self.sources.values() for one in known.work]

    def add(self, path: Path, layout: str | None, encoding: str | None) -> None:
        """A layout or an encoding that was given for this source before still holds."""
        name = str(path.resolve())
        given = dict(self.sources[name].given) if name in self.sources else {}
        given |= {flag: value for flag, value in (("layout", layout), ("encoding", encoding)) if value}
        with listing.opened(path, self._store.folder, given.get("encoding")) as files:
            archive = path.name if path.is_file() else None
            found, download = layouts.sort(files, given.get("layout"), self._chapter_files, archive, self._is_wanted)
            unplaced = [file for file in download.strays if file.refusal or not file.path.endswith("/")]
            strays = [HandIn([Sender(file.path, "", "unplaced")], [file]) for file in unplaced]
            # Code with no owner is of use only to a class that has students. A file of answers says whose it is.
            can_place = self.sources or self._is_wanted is not work.may_hold_code
            if not download.handins and not (strays and can_place):
                raise InputError(_("{path} holds nobody's work.").format(path=path))
            with self._store.keeping_files() as keep:
                handins = (*download.handins, *strays)
                arrived = [one for handin in handins for one in work.read(handin, name, keep, self._is_wanted)]
        self.sources[name] = StoredSource(found, given, download.to_check, _after(self.work, arrived, name))

    def forget(self, path: Path) -> None:
        """Takes out all that a source brought. It is named by its path, or by the last part of that."""
        found = [name for name in self.sources if name == str(path.resolve())]
        found = found or [name for name in self.sources if Path(name).name == str(path)]
        if len(found) != 1:
            message = _("{path} is not one of this class's sources, which are: {sources}")
            raise InputError(message.format(path=path, sources=listed(self.sources)))
        del self.sources[found[0]]


def _after(earlier: Sequence[Work], arrived: Iterable[Work], source: str) -> list[Work]:
    """Returns all that a source has ever held, since a new download is often saved over the last one."""
    own = {(one.sender, one.digest): replace(one, is_in_source=False) for one in earlier if one.source == source}
    latest = {one.sender: one.digest for one in sorted(own.values(), key=lambda one: one.arrival)}
    seen: dict[tuple[str, str], float] = defaultdict(float)
    for one in earlier:
        seen[one.sender.id, one.digest] = max(seen[one.sender.id, one.digest], one.arrival)
    now = 1 + max((one.arrival for one in earlier), default=0)
    for one in arrived:
        # Work that is known keeps its place, so that reading an old source again undoes nothing.
        has_changed = latest.get(one.sender, one.digest) != one.digest
        arrival = now if has_changed else seen[one.sender.id, one.digest] or now
        own[one.sender, one.digest] = replace(one, arrival=arrival)
    return list(own.values())
