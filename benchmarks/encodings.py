"""How often a roster that Excel saved in a code page is read rightly, refused with a question, or silently garbled."""

from __future__ import annotations

import contextlib
from collections import Counter
from collections.abc import Iterator

from faker import Faker

from grader.errors import InputError
from grader.storage.decoding import decode

CODE_PAGES = {
    "cp1252": ("de_DE", "fr_FR", "es_ES", "pt_BR", "sv_SE"),
    "cp1250": ("pl_PL", "cs_CZ", "hu_HU"),
    "cp1251": ("ru_RU", "uk_UA"),
    "cp1254": ("tr_TR",),
    "gbk": ("zh_CN",),
    "big5": ("zh_TW",),
    "cp932": ("ja_JP",),
    "cp949": ("ko_KR",),
    "mac-roman": ("de_DE", "fr_FR", "es_ES"),
}
SIZES = (1, 3, 10, 30, 100)
ROSTERS = 20  # There are this many for each language and size.
SEED = 2027


def rosters(code_page: str, size: int) -> Iterator[str]:
    """Yields those that the code page can hold, and that are not plain ASCII."""
    for language in CODE_PAGES[code_page]:
        faker = Faker(language)
        faker.seed_instance(SEED + size)
        for _roster in range(ROSTERS):
            text = "id,name\r\n" + "".join(f"{1000 + row},{faker.name()}\r\n" for row in range(size))
            with contextlib.suppress(UnicodeEncodeError):
                if not text.encode(code_page).isascii():
                    yield text


def outcome(text: str, code_page: str) -> str:
    try:
        return "right" if decode(text.encode(code_page), "roster.csv") == text else "garbled"
    except InputError:
        return "asked"


def main() -> None:
    print(f"{'right/asked/garbled':20}", *(f"{size:>8} names" for size in SIZES))
    for code_page in CODE_PAGES:
        counts = [Counter(outcome(text, code_page) for text in rosters(code_page, size)) for size in SIZES]
        print(f"{code_page:20}", *(f"{c['right']}/{c['asked']}/{c['garbled']}".rjust(14) for c in counts))


if __name__ == "__main__":
    main()
