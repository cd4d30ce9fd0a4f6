"""Text that wraps well in Chinese too. Rich breaks lines only at spaces, of which Chinese has hardly any."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.containers import Lines
from rich.text import Text

# A line may break between any two of these: so never after an opening mark, nor before a closing one.
_UNIT = r"[（“《]*(?:[一-鿿]|[^\s一-鿿，。、：；？！（）“”《》]+|\S)[，。、：；？！）”》]*[^\S\n]*|\s"


class Prose(Text):
    def __add__(self, other: Any) -> Text:
        return Prose(overflow=self.overflow).append_text(super().__add__(other))

    def wrap(self, console: Console, width: int, **options: Any) -> Lines:
        if not any("一" <= character <= "鿿" for character in self.plain):
            return super().wrap(console, width, **options)
        pieces = self.divide(list(_breaks(self.plain, width)))
        return Lines(line for piece in pieces for line in piece.wrap(console, width, **options))


def _breaks(text: str, width: int) -> Iterator[int]:
    used = 0
    for unit in re.finditer(_UNIT, text):
        if used and unit[0] != "\n" and used + cell_len(unit[0].rstrip()) > width:
            yield unit.start()
            used = 0
        used = 0 if unit[0] == "\n" else used + cell_len(unit[0])
