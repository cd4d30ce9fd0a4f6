"""Turns the cells of a written answer into a record of bounded size, with their pictures and saved output."""

from __future__ import annotations

import base64
import io
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from xml.etree import ElementTree

from grader.language import _
from grader.records import AnswerPart, WrittenAnswer

MAX_CHARACTERS, MAX_PICTURES, MAX_PARTS = 30_000, 8, 100
_MAX_OUTPUT_CHARACTERS, _MAX_PICTURE_BYTES, _MAX_PIXELS, _LONGEST_SIDE = 3000, 400_000, 60_000_000, 1400
_SVG = "image/svg+xml"
_PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/webp", _SVG)
_ADDRESS = r"(attachment:[^\"')>\n]{1,300}|data:image/[\w+]{1,9};base64,[\w+/=\s]*)"
# Jupyter keeps a pasted picture as an attachment, and Colab puts it in the text.
_PASTED = re.compile(rf"!\[[^\[\]\n]{{0,300}}\]\({_ADDRESS}\)|<img [^<>]{{0,300}}?src=[\"']{_ADDRESS}[^<>]{{0,300}}>")
_SVG_SHAPES = "svg g defs use path rect circle ellipse line polyline polygon text tspan clipPath image style"


def written_answer(prompt: str, cells: Iterable[Mapping[str, Any]]) -> WrittenAnswer:
    """The cells are as a notebook's JSON has them. The prompt is Markdown that students may see."""
    parts: list[AnswerPart] = []
    characters, pictures, is_cut = MAX_CHARACTERS, MAX_PICTURES, False
    for kind, text in (part for cell in cells for part in _parts(cell) if part.text.strip()):
        if len(parts) >= MAX_PARTS or (pictures if kind == "picture" else characters) <= 0:
            is_cut = True
        elif kind == "picture":
            pictures -= 1
            parts.append(_picture(text))
        else:
            parts.append(AnswerPart(kind, text[:characters].encode(errors="replace").decode()))
            characters -= len(text)
    if is_cut or characters < 0:
        parts.append(AnswerPart("notice", _("The rest is too long to show. It is in the notebook.")))
    return WrittenAnswer(_PASTED.sub(_("[picture]"), prompt)[:MAX_CHARACTERS], parts)


def _parts(cell: Mapping[str, Any]) -> Iterator[AnswerPart]:
    source = _text(cell.get("source")).replace("\r\n", "\n").strip("\n")
    if cell.get("cell_type") != "code":
        yield from _markdown(source, _mapping(cell.get("attachments")))
        return
    yield AnswerPart("code", source)
    outputs = cell.get("outputs")
    for output in map(_mapping, outputs if isinstance(outputs, list) else ()):
        data = _mapping(output.get("data"))
        if address := _address(data):
            yield AnswerPart("picture", address)
        elif formula := _text(data.get("text/markdown") or data.get("text/latex")):
            yield AnswerPart("markdown", formula)
        elif data and "text/plain" not in data:
            yield AnswerPart("notice", _("Only Jupyter can show this output. It is in the notebook."))
        else:
            error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
            text = _text(output.get("text") or data.get("text/plain")) or error
            is_long = len(text) > _MAX_OUTPUT_CHARACTERS
            yield AnswerPart("output", text[:_MAX_OUTPUT_CHARACTERS] + "…" if is_long else text.rstrip())


def _markdown(source: str, attachments: Mapping[str, Any]) -> Iterator[AnswerPart]:
    """Each pasted picture ends a part."""
    from urllib.parse import unquote

    start = 0
    for pasted in _PASTED.finditer(source):
        address = pasted[1] or pasted[2]
        if (name := address.removeprefix("attachment:")) != address:
            address = _address(_mapping(attachments.get(name) or attachments.get(unquote(name))))
        if address:
            yield AnswerPart("markdown", source[start : pasted.start()].strip())
            yield AnswerPart("picture", address)
            start = pasted.end()
    yield AnswerPart("markdown", source[start:].rstrip())


def _address(data: Mapping[str, Any]) -> str:
    kind = next((kind for kind in _PICTURE_TYPES if kind in data), None)
    if kind is None:
        return ""
    content = _text(data[kind])
    if kind == _SVG and "<" in content:  # An output has it as text, and an attachment in base64.
        return _data_address(kind, content.encode(errors="replace"))
    return f"data:{kind};base64,{content}"


def _picture(address: str) -> AnswerPart:
    try:
        data = base64.b64decode(address.partition(",")[2])
        return AnswerPart("picture", _drawing(data) if address.startswith(f"data:{_SVG}") else _photo(data))
    except Exception:  # The decoders have many kinds of error, with no common base.
        return AnswerPart("notice", _("A picture is damaged, or too large to show. It is in the notebook."))


def _photo(data: bytes) -> str:
    """A phone's picture of a sheet of paper takes megabytes, so a large one is scaled down."""
    from PIL import Image, ImageOps

    with Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "GIF", "WEBP"]) as image:
        if image.width * image.height > _MAX_PIXELS:
            raise ValueError(image.size)
        if len(data) <= _MAX_PICTURE_BYTES:
            return _data_address(str(image.get_format_mimetype()), data)
        image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
        upright = ImageOps.exif_transpose(image).convert("RGBA")
    paper, saved = Image.new("RGB", upright.size, "white"), io.BytesIO()
    paper.paste(upright, mask=upright)
    paper.save(saved, "JPEG")
    return _data_address("image/jpeg", saved.getvalue())


def _drawing(data: bytes) -> str:
    """Keeps only what draws, since SVG can also hold scripts and links."""
    text = data.decode()
    if len(data) > 3 * _MAX_PICTURE_BYTES or "<!ENTITY" in text:
        raise ValueError(len(data))
    shapes = {f"{{http://www.w3.org/2000/svg}}{name}" for name in _SVG_SHAPES.split()}
    root = ElementTree.fromstring(text)
    for element in root.iter():
        if element.tag not in shapes or re.search(r"url|import|\\", element.text or "") and "style" in element.tag:
            element.clear()
            element.tag = "{http://www.w3.org/2000/svg}g"
        for name, value in list(element.items()):
            is_link = name.endswith("href") and not value.startswith(("#", "data:image/png"))
            if is_link or name.lower().startswith("on") or re.search(r"url\((?!#)|\\", value):
                del element.attrib[name]
    return _data_address(_SVG, ElementTree.tostring(root))


def _data_address(kind: str, data: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(data).decode()}"


def _text(value: object) -> str:
    """A notebook has a text either whole or as a list of its lines."""
    return "".join(line for line in (value if isinstance(value, list) else [value]) if isinstance(line, str))


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, Mapping) else {}
