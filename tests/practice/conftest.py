import pytest


@pytest.fixture
def workspace(grade, tmp_path):
    assert grade("init", ".").returncode == 0
    return tmp_path


@pytest.fixture
def attempt(workspace):
    """Fills in the stub of gd_step, as an editor that saves by rename would."""
    path = workspace / "optimization.py"
    before, after = path.read_text("utf-8").split("def gd_step")

    def save(result):
        draft = workspace / "optimization.py~"
        text = before + "def gd_step" + after.replace("raise NotImplementedError", f"return {result}", 1)
        draft.write_bytes(text.encode())
        path.unlink()
        draft.rename(path)

    return save
