import pickle

import numpy as np
import pytest
from sklearn.datasets import load_digits

from grader.errors import InputError
from grader.labs.datasets import cifar10, digits


def test_the_digits_are_scikit_learns_with_credit():
    ours, theirs = digits(), load_digits()
    assert np.array_equal(np.vstack([ours.train.rows, ours.test.rows]), 15 * theirs.data)
    assert np.array_equal(np.concatenate([ours.train.labels, ours.test.labels]), theirs.target)
    assert all(word in ours.about for word in ("Alpaydin", "Kaynak", "CC BY 4.0"))


def test_a_record_is_a_label_and_three_planes(cifar):
    record = bytearray(3073)
    record[0], record[1 + 1024 + 2 * 32 + 5] = 7, 200
    (cifar / "test_batch.bin").write_bytes(record)
    data = cifar10(cifar)
    assert data.classes[data.test.labels[0]] == "horse"
    assert np.argwhere(data.test.images).tolist() == [[0, 2, 5, 1]]


def test_any_training_batches_are_joined_and_the_archives_folder_is_found(cifar, batch, tmp_path):
    (cifar / "data_batch_4.bin").write_bytes(batch(10))
    cifar.rename(tmp_path / "cifar-10-batches-bin")
    data = cifar10(tmp_path)
    assert (data.train.size, data.test.size) == (130, 30)


@pytest.mark.parametrize(("absent", "sizes"), [("test_batch.bin", (96, 24)), ("data_batch_1.bin", (24, 6))])
def test_one_kind_of_batch_is_split(cifar, absent, sizes):
    (cifar / absent).unlink()
    data = cifar10(cifar)
    assert (data.train.size, data.test.size) == sizes
    assert "a random fifth" in data.about
    assert not set(map(bytes, data.train.rows)) & set(map(bytes, data.test.rows))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:-100], "data_batch_1.bin is truncated"),
        (lambda data: b"", "data_batch_1.bin is truncated"),
        (lambda data: data[:3073] + b"\x0a" + data[3074:], "image 2 has the label 10"),
        (lambda data: pickle.dumps({"data": data}, protocol=2), "Python edition"),
        (lambda data: data[: 3 * 3073], "too few images"),
    ],
)
def test_a_bad_batch_is_explained(cifar, damage, message):
    path = cifar / "data_batch_1.bin"
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        cifar10(cifar)


@pytest.mark.parametrize(
    ("file", "given", "message"),
    [
        ("data_batch_1", ".", "Python edition"),
        ("cifar-10-batches-py/data_batch_1", ".", "Python edition"),
        ("notes.txt", ".", "holds no CIFAR-10 batch"),
        ("notes.txt", "absent", "There is no folder"),
        ("cifar.tar.gz", "cifar.tar.gz", "unpack any archive"),
    ],
)
def test_a_wrong_folder_is_explained(tmp_path, file, given, message):
    (tmp_path / file).parent.mkdir(exist_ok=True)
    (tmp_path / file).touch()
    with pytest.raises(InputError, match=message):
        cifar10(tmp_path / given)
