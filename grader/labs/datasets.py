"""Loads the images for labs: the handwritten digits that come with the package, or CIFAR-10 from a folder."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from grader.errors import InputError
from grader.labs.records import Array
from grader.language import _
from grader.storage.disk import reading_from

CIFAR_FOLDER = "cifar-10-batches-bin"
CIFAR_FILES = (*(f"data_batch_{number}.bin" for number in range(1, 6)), "test_batch.bin")
RECORD_BYTES = 1 + 32 * 32 * 3
BATCH_BYTES = 10_000 * RECORD_BYTES

_FEWEST_TO_TRAIN = 10
_TEST_DIGITS = 500


class Samples(NamedTuple):
    images: Array  # They are (N, H, W, channels), in uint8. As floats, CIFAR-10 would take 1.5 GB.
    labels: Array

    @property
    def size(self) -> int:
        return len(self.labels)

    @property
    def rows(self) -> Array:
        return self.images.reshape(self.size, -1)

    def take(self, which: Array | slice) -> Samples:
        return Samples(self.images[which], self.labels[which])

    def at_most(self, count: int, rng: np.random.Generator) -> Samples:
        """Choose samples at random, and leave them in order, because ties go to the earlier sample."""
        return self if count >= self.size else self.take(np.sort(rng.permutation(self.size)[:count]))


class Dataset(NamedTuple):
    id: str
    about: str
    classes: Sequence[str]
    train: Samples
    test: Samples

    def name_of(self, label: int) -> str:
        """Name a class where numbers stand nearby, and a bare digit could be taken for one of them."""
        name = self.classes[label]
        return _("digit {digit}").format(digit=name) if name.isdigit() else name


def digits() -> Dataset:
    with np.load(Path(__file__).parent / "data" / "digits.npz", allow_pickle=False) as file:
        # Values go from 0..16 to the range of ordinary pixels, by a whole factor so that equal distances stay equal.
        samples = Samples(15 * file["images"][..., None], file["labels"].astype(np.int64))
    train, test = samples.take(slice(-_TEST_DIGITS)), samples.take(slice(-_TEST_DIGITS, None))
    about = _(
        "Handwritten digits of 8 × 8 pixels: {train:,} to train and {test:,} to test. The test images are the "
        "file's last and not a random share, and prove harder than held-out training images. By E. Alpaydin and "
        "C. Kaynak, from the UCI Machine Learning Repository (CC BY 4.0)."
    ).format(train=train.size, test=test.size)
    return Dataset("digits", about, list("0123456789"), train, test)


def cifar10(folder: Path) -> Dataset:
    """Read whichever of the binary edition's files are in the folder."""
    with reading_from(folder):
        paths = _batch_files(folder)
        is_split = len(paths) > 1 and paths[-1].name == CIFAR_FILES[-1]
        train, test = (_read(paths[:-1]), _read(paths[-1:])) if is_split else _hold_out(_read(paths))
    if train.size < _FEWEST_TO_TRAIN:
        message = _("{path} holds too few images. A lab needs at least {count} to train on, and some to test.")
        raise InputError(message.format(path=folder, count=_FEWEST_TO_TRAIN))
    about = _(
        "CIFAR-10 images of 32 × 32 pixels: {train:,} to train and {test:,} to test. By Alex Krizhevsky, "
        "Vinod Nair and Geoffrey Hinton."
    ).format(train=train.size, test=test.size)
    if not is_split:
        about += " " + _("The folder lacks either training or test batches, so a random fifth is kept for testing.")
    classes = [_("airplane"), _("automobile"), _("bird"), _("cat"), _("deer")]
    classes += [_("dog"), _("frog"), _("horse"), _("ship"), _("truck")]
    return Dataset("cifar10", about, classes, train, test)


def _batch_files(folder: Path) -> list[Path]:
    if not folder.exists():
        raise InputError(_("There is no folder {path}. `grade data cifar10` downloads CIFAR-10.").format(path=folder))
    if not folder.is_dir():
        message = _("{path} is a file. --data needs the folder that holds data_batch_1.bin, so unpack any archive.")
        raise InputError(message.format(path=folder))
    for place in (folder, folder / CIFAR_FOLDER):
        if paths := [place / name for name in CIFAR_FILES if (place / name).is_file()]:
            return paths
    if any((folder / name.removesuffix(".bin")).exists() for name in (*CIFAR_FILES, "cifar-10-batches-py")):
        raise _pickled(folder)
    message = _("{path} holds no CIFAR-10 batch, such as data_batch_1.bin. `grade data cifar10` downloads them.")
    raise InputError(message.format(path=folder))


def _pickled(path: Path) -> InputError:
    message = _(
        "{path} is CIFAR-10's Python edition. That is pickled, and opening a pickle can run code, so labs read only "
        "the binary edition. `grade data cifar10` downloads it."
    )
    return InputError(message.format(path=path))


def _read(paths: Sequence[Path]) -> Samples:
    records = np.concatenate([_records(path) for path in paths])
    planes = records[:, 1:].reshape(-1, 3, 32, 32)
    return Samples(np.ascontiguousarray(planes.transpose(0, 2, 3, 1)), records[:, 0].astype(np.int64))


def _records(path: Path) -> Array:
    data = path.read_bytes()
    if data.startswith(b"\x80\x02"):  # A pickle starts with these bytes, and no label does.
        raise _pickled(path)
    if not data or len(data) % RECORD_BYTES:
        message = _(
            "{path} is truncated, or is not a CIFAR-10 batch: its {size:,} bytes are not a whole number of images "
            "of {record:,} bytes. Download it again with `grade data cifar10`."
        )
        raise InputError(message.format(path=path, size=len(data), record=RECORD_BYTES))
    records = np.frombuffer(data, np.uint8).reshape(-1, RECORD_BYTES)
    is_bad_label = records[:, 0] > 9
    if is_bad_label.any():
        position = is_bad_label.argmax()
        message = _("{path} is damaged, or is not a CIFAR-10 batch: image {number:,} has the label {label}.")
        raise InputError(message.format(path=path, number=position + 1, label=records[position, 0]))
    return records


def _hold_out(samples: Samples) -> tuple[Samples, Samples]:
    order = np.random.default_rng(0).permutation(samples.size)
    test, train = np.split(order, [samples.size // 5])
    return samples.take(train), samples.take(test)
