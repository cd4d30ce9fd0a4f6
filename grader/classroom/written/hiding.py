"""Takes a student's own name and ids out of their answer, for marking with names hidden."""

from __future__ import annotations

import re

from grader.storage.roster import Person

_HIDDEN = "███"
_SHORTEST_ID, _SHORTEST_NAME = 4, 3


def without_name(text: str, person: Person) -> str:
    ids = {person.id, person.sis_id, person.login, person.email, person.email.partition("@")[0], *person.other_logins}
    names = re.findall(r"[^\W\d_]+", person.name)
    whole = "".join(names).casefold()
    found = {id for id in ids if len(id) >= _SHORTEST_ID}
    found |= {name for name in names if len(name) > 1 and len(name.encode()) >= _SHORTEST_NAME}
    # Canvas gives a name with no spaces and the surname first, so any two words are tried in either order.
    for pair in re.finditer(r"\b(?=((\w+)\W{1,2}(\w+)))", text):
        if whole in ((pair[2] + pair[3]).casefold(), (pair[3] + pair[2]).casefold()):
            found.add(pair[1])
    for word in sorted(found, key=len, reverse=True):
        if word in text:
            text = re.sub(rf"(?<![A-Za-z0-9]){re.escape(word)}(?![A-Za-z0-9])", _HIDDEN, text)
    return text
