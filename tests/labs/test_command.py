import json
import shutil

import pytest


def test_a_workspace_is_told_what_to_finish_and_then_runs(grade, root, tmp_path):
    grade("init", ".")
    done = grade("lab", "pixels", "--format", "json")
    assert done.returncode == 1
    assert "l1_distances (distances.py): to do" in done.stderr
    assert json.loads(done.stdout)["unfinished"] == ["l1_distances", "l2_distances"]

    shutil.copy(root / "solutions" / "distances.py", tmp_path)
    done = grade("lab", "pixels")
    assert done.returncode == 0
    assert "With your code" in done.stdout and "l2_distances_vectorized" in done.stdout
    assert "lab-pixels.html" in done.stderr
    assert "<svg" in (tmp_path / "lab-pixels.html").read_text(encoding="utf-8")


def test_a_zip_on_cifar_gives_json_alone(grade, root, cifar, tmp_path):
    archive = shutil.make_archive(tmp_path / "work", "zip", root / "solutions")
    done = grade("lab", "knn", "--from", archive, "--data", cifar, "--budget", "0.01", "--format", "json")
    report = json.loads(done.stdout)
    assert (done.returncode, report["data"], report["reference"]) == (0, "cifar10", False)
    assert report["results"][0] == {"metric": "l1", "k": 1, "test_accuracy": 1}
    assert report["subsampled"]
    assert "L1 distances…" in done.stderr and "Cross-validating…" in done.stderr
    assert not list(tmp_path.glob("*.html"))


def test_without_a_name_the_labs_are_listed(grade):
    listing = grade("lab").stdout
    assert all(f"grade lab {name}" in listing for name in ("knn", "pixels", "linear", "limits", "network"))


@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["pixel", "--reference"], "Did you mean pixels?"),
        (["knn"], "--from PATH"),
        (["network"], "from the networks course"),
        (["knn", "--reference", "--from", "."], "only one"),
        (["knn", "--reference", "--output", "."], "is a folder"),
        (["knn", "--reference", "--budget", "nan"], "above 0"),
    ],
)
def test_bad_usage_is_explained(grade, args, message):
    done = grade("lab", *args)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
