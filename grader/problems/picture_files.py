"""Takes the pictures that an instructor's Markdown shows into the set, which keeps one copy of each."""

from __future__ import annotations

import io
import re
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from grader.errors import InputError
from grader.language import _
from grader.problems import markdown
from grader.storage.disk import checksum, read_bytes

# The names say nothing, since a file may be called after the answer. What only a key shows has a folder of its own.
FOLDER, KEY_FOLDER = "pictures", "key-pictures"
NAME = r"(?:key-)?pictures/[0-9a-f]{16}\.(?:png|jpg|svg)"
MAX_MEGABYTES = 20
_MAX_PIXELS = 1600  # That is sharp across a whole page.
_PATH = re.compile(r"(\]\(\s*|^ {0,3}\[[^\]\n]+\]:\s*)(<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))+)", re.M)


class PictureFiles:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.by_name: dict[str, bytes] = {}

    def take(self, text: str, is_for_key: bool = False, is_inline: bool = False) -> str:
        """Returns the Markdown with each picture under its name in the set."""
        paths = {unquote(str(node.attrs["src"])) for node in markdown.nodes(text, "image", is_inline=is_inline)}
        names = {path: self._add(path, KEY_FOLDER if is_for_key else FOLDER) for path in sorted(paths)}
        renamed = _PATH.sub(lambda match: match[1] + names.get(unquote(match[2].strip("<>")), match[2]), text)
        for node in markdown.nodes(renamed, "image", is_inline=is_inline):
            if node.attrs["src"] not in self.by_name:
                raise _badly_written(unquote(str(node.attrs["src"])))
        for node in markdown.nodes(renamed, "text", is_inline=is_inline):
            if unread := re.search(r"!\[[^\]]*\]\((.*?\.(?:png|jpe?g|gif|webp|svg))\)", node.content, re.I):
                raise _badly_written(unread[1])
        return renamed

    def _add(self, path: str, folder: str) -> str:
        if re.match(r"\w\w+:|//", path):
            message = _("A paper has to work offline. Save {address} beside this file, and give its name.")
            raise InputError(message.format(address=path[:80]))
        file = self._folder / path.replace("\\", "/")
        data, suffix = _usable(read_bytes(file, MAX_MEGABYTES), file)
        name = f"{folder}/{checksum(data)[:16]}.{suffix}"
        self.by_name[name] = data
        return name


def _badly_written(path: str) -> InputError:
    message = _("Write the picture {path} as ![what it shows](<{path}>), with forward slashes.")
    return InputError(message.format(path=path.replace("\\", "/")))


def _usable(data: bytes, file: Path) -> tuple[bytes, str]:
    """Returns the picture and its suffix. Saving it anew turns a photo upright, and drops what is hidden in it."""
    from PIL import Image, ImageOps

    try:
        if file.suffix.lower() == ".svg" and ElementTree.fromstring(data).tag == "{http://www.w3.org/2000/svg}svg":
            return data, "svg"
        with Image.open(io.BytesIO(data), formats=("PNG", "JPEG", "GIF", "WEBP")) as opened:
            is_photo = opened.format in ("JPEG", "MPO")
            image = ImageOps.exif_transpose(opened).convert("RGB" if is_photo else "RGBA")
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise InputError(_("{path} is not a PNG, JPEG, GIF, WebP or SVG picture.").format(path=file)) from error
    image.thumbnail((_MAX_PIXELS, _MAX_PIXELS))
    image.info.clear()
    saved = io.BytesIO()
    image.save(saved, "JPEG" if is_photo else "PNG", quality=88)
    return saved.getvalue(), "jpg" if is_photo else "png"
