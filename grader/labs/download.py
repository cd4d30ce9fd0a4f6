"""Fetches CIFAR-10's binary edition, checks it, and unpacks its batches."""

from __future__ import annotations

import hashlib
import http.client
import os
import re
import shutil
import tarfile
import tempfile
import urllib.error
import urllib.request
import zlib
from pathlib import Path

from grader.errors import InputError
from grader.labs.datasets import BATCH_BYTES, CIFAR_FILES, CIFAR_FOLDER
from grader.language import _
from grader.reports.meter import showing
from grader.storage.disk import writing_to
from grader.storage.outputs import Folder

URL = "https://www.cs.toronto.edu/~kriz/cifar-10-binary.tar.gz"
MD5 = "c32a1d4ab5d03f1284b67883e8d87530"

_MAX_ARCHIVE_BYTES = 2 * len(CIFAR_FILES) * BATCH_BYTES
_SILENT_SECONDS = 60


def is_complete(folder: Path) -> bool:
    paths = [folder / name for name in CIFAR_FILES]
    return all(os.path.isfile(path) and path.stat().st_size == BATCH_BYTES for path in paths)


def fetch(folder: Path, url: str, md5: str) -> list[str]:
    """Download the batches, and return their names. None appears in the folder unless all went well."""
    if not url.lower().startswith(("http://", "https://")):
        raise InputError(_("--url needs an address that starts with https:// or http://."))
    if not re.fullmatch("[0-9a-fA-F]{32}", md5):
        raise InputError(_("--md5 needs 32 hexadecimal digits."))
    with writing_to(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=folder) as scratch:
            archive = Path(scratch, "archive")
            if (actual := _download(url, archive)) != md5.lower():
                message = _("The download is damaged or is another file: its MD5 is {actual}, not {expected}.")
                raise InputError(message.format(actual=actual, expected=md5))
            names = _unpack(archive, Path(scratch))
            Folder(folder, "data", "set aside").write((name, Path(scratch, name).read_bytes()) for name in names)
    return names


def _download(url: str, path: Path) -> str:
    """Save the URL's content, and return its MD5."""
    digest = hashlib.md5(usedforsecurity=False)
    try:
        with urllib.request.urlopen(url, timeout=_SILENT_SECONDS) as response, path.open("wb") as file:
            total = getattr(response, "length", None)
            with showing(_("Downloading CIFAR-10"), total) as advance:
                while chunk := response.read(2**16):
                    file.write(chunk)
                    digest.update(chunk)
                    advance(len(chunk))
                    if file.tell() > _MAX_ARCHIVE_BYTES:
                        raise InputError(_("{url} is far larger than CIFAR-10.").format(url=url))
            if file.tell() < (total or 0):
                message = _("The download broke off after {done:,} of {total:,} bytes. Try again.")
                raise InputError(message.format(done=file.tell(), total=total))
    except (OSError, ValueError, http.client.HTTPException) as error:
        reason = error.reason if type(error) is urllib.error.URLError else error
        raise InputError(_("Cannot download {url}: {reason}.").format(url=url, reason=reason)) from error
    return digest.hexdigest()


def _unpack(archive: Path, folder: Path) -> list[str]:
    """Files are written under our names, never the archive's, and links are not followed."""
    expected = {f"{CIFAR_FOLDER}/{name}": name for name in CIFAR_FILES}
    names = set()
    try:
        with tarfile.open(archive, "r:gz") as tar:
            for member in tar:
                name = expected.get(member.name.removeprefix("./"))
                if name and member.isfile() and member.size <= BATCH_BYTES and (source := tar.extractfile(member)):
                    with (folder / name).open("wb") as target:
                        shutil.copyfileobj(source, target)
                    names.add(name)
    except (tarfile.TarError, EOFError, zlib.error) as error:
        raise InputError(_("The download is not a .tar.gz archive, or is damaged.")) from error
    if not names:
        raise InputError(_("The archive holds no batch of CIFAR-10's binary edition, such as data_batch_1.bin."))
    return sorted(names)
