import pytest


@pytest.fixture
def workspace(grade, tmp_path):
    assert grade("init", ".").returncode == 0
    return tmp_path


@pytest.fixture
def attempt(workspace):
    """Fills in the stub of gd_step, as an editor that saves by rename would."""
    path = workspace / "optimization.py"
    before, after = path.read_text().split("def gd_step")

    def save(result):
        draft = workspace / "optimization.py~"
        draft.write_text(before + "def gd_step" + after.replace("raise NotImplementedError", f"return {result}", 1))
        path.unlink()
        draft.rename(path)

    return save
