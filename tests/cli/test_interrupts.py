"""Ctrl-C at exact moments. As in a terminal, the command's whole process group gets it."""

import os
import signal
import subprocess

import pytest

RUN = ["run", "answer.py", "--only", "gd_step"]
ON_IMPORT = """
class Finder:
    def find_spec(name, *rest):
        if name == {module!r}:
            os.killpg(0, 2)
sys.meta_path.insert(0, Finder)
"""


@pytest.fixture
def interrupted(command, at_start, write, tmp_path):
    write("def gd_step(W, dW, lr):\n    return W - lr * dW\n")

    def run(code, words=RUN, on_start=signal.SIG_DFL):
        done = subprocess.run(
            [command, *words],
            cwd=tmp_path,
            env=os.environ | at_start(code),
            capture_output=True,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, on_start),
            timeout=300,
        )
        return done.returncode, done.stderr

    return run


# NumPy's C code imports datetime, and turns whatever that raises into an ImportError.
@pytest.mark.parametrize(
    "module", ["signal", "grader.errors", "subprocess", "typer", "numpy", "datetime", "rich.table"]
)
def test_during_an_import(interrupted, module):
    assert interrupted(ON_IMPORT.format(module=module)) == (130, "")


@pytest.mark.parametrize("event", ["subprocess.Popen", "socket.sendmsg"])
def test_as_the_template_or_a_worker_starts(interrupted, event):
    assert interrupted(f"sys.addaudithook(lambda event, _: event == {event!r} and os.killpg(0, 2))") == (130, "")


def test_as_a_class_forks(interrupted, write):
    write("", "class/ada/answer.py")
    words = ["class", "class", "--output", "out", "--only", "gd_step", "--jobs", "1"]
    code, printed = interrupted("os.register_at_fork(after_in_child=lambda: os.killpg(0, 2))", words)
    assert (code, "KeyboardInterrupt" in printed) == (130, False)


def test_as_python_shuts_down(interrupted):
    assert interrupted("import atexit\natexit.register(lambda: os.killpg(0, 2))", ["--version"]) == (130, "")


def test_a_background_job_goes_on(interrupted):
    assert interrupted(ON_IMPORT.format(module="numpy"), on_start=signal.SIG_IGN) == (0, "")
