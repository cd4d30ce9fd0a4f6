"""Writes zip files."""

import io
import zipfile
from collections.abc import Iterable, Mapping


def is_script(data: bytes) -> bool:
    return data.startswith(b"#!")


def zipped(files: Mapping[str, bytes] | Iterable[tuple[str, bytes]]) -> bytes:
    """Returns the same bytes for the same files, whenever it is made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files.items() if isinstance(files, Mapping) else files:
            info = zipfile.ZipInfo(name)
            info.create_system = 3  # This means Unix. Any other would have the mode ignored.
            info.external_attr = (0o100755 if is_script(data) else 0o100644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
