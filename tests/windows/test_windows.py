"""What goes wrong on Windows if nobody looks. `make test-windows` runs these there, and most run anywhere."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pytest

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows")
WRONG_SQUARES = "def l2_distances(A, B):\n    return ((A[:, None] - B) ** 2).sum(axis=2)\n"


@windows
@pytest.mark.parametrize(
    ("course", "answers"), [("basics", "solutions"), ("cs231n", "grader/courses/cs231n/solutions")]
)
def test_the_solutions_get_full_marks(grade, root, course, answers):
    report = json.loads(grade("run", root / answers, "--course", course, "--format", "json").stdout)
    assert [exercise["id"] for exercise in report["exercises"] if exercise["status"] != "passed"] == []


def test_the_printed_command_leads_into_the_workspace_and_windows_text_grades_there(grade, results, tmp_path):
    enter = re.search("cd .*", grade("init", "我的 作业 & more").stdout)[0]
    subprocess.run(f"{enter} && mkdir here", shell=True, cwd=tmp_path, check=True)
    workspace = next(tmp_path.glob("*/here")).parent
    stub = workspace / "optimization.py"
    before, after = stub.read_text("utf-8").split("def gd_step")
    after = after.replace("raise NotImplementedError", "return W - lr * dW  # 向下", 1)
    stub.write_text(f"{before}def gd_step{after}", "utf-8-sig", newline="\r\n")
    grade("pack", cwd=workspace)
    assert results(workspace / "submission.zip", "gd_step")["gd_step"]["status"] == "passed"


@pytest.mark.parametrize(
    ("env", "encoding", "words"),
    [
        ({"PYTHONIOENCODING": "cp437"}, "cp437", "sqrt((0 - 2)²)"),
        ({"PYTHONIOENCODING": "cp936", "LANGUAGE": "zh"}, "cp936", "(0 - 2)^2"),
        ({"PYTHONIOENCODING": "cp1252", "LANGUAGE": "zh"}, "utf-8", "通过"),
        ({"PYTHONIOENCODING": "cp1252", "MSYSTEM": "MINGW64", "LANG": "en_US.UTF-8"}, "utf-8", "²"),
    ],
)
def test_redirected_output_stays_readable(command, write, env, encoding, words):
    done = subprocess.run(
        [command, "run", write(WRONG_SQUARES)], env=os.environ | {"LANGUAGE": "en"} | env, capture_output=True
    )
    assert words in done.stdout.decode(encoding)
    assert b"?" not in done.stdout


@windows
def test_the_display_language_is_the_default(grade, at_start):
    chinese = at_start("import ctypes; ctypes.windll.kernel32.GetUserDefaultUILanguage = lambda: 0x804")
    assert "评分" in grade("--help", env=chinese | {"LANGUAGE": "", "LC_ALL": "", "LANG": ""}).stdout


def test_the_null_device_takes_a_report(grade, write):
    done = grade("run", write("def gd_step(W, dW, lr): return W - lr * dW"), "--output", os.devnull)
    assert (done.returncode, done.stdout) == (0, "")


@windows
def test_a_file_that_is_open_elsewhere_is_named_and_kept(grade, write, tmp_path):
    run = ("run", write("def gd_step(W, dW, lr): return W - lr * dW"), "--output", "report.txt", "--force")
    (tmp_path / "report.txt").write_text("old")
    with open(tmp_path / "report.txt") as report:
        done = grade(*run)
        assert report.read() == "old"
    assert done.returncode == 2
    assert "report.txt" in done.stderr and "close it" in done.stderr
    assert grade(*run).returncode == 0


@windows
def test_work_can_be_packed_and_graded_on_another_drive(grade, root, tmp_path):
    grade("init", ".")
    (tmp_path / "distances.py").write_text(WRONG_SQUARES)
    drive = root.drive if root.drive != tmp_path.drive else pytest.skip("needs the clone on another drive")
    with tempfile.TemporaryDirectory(dir=root) as stick:
        assert drive in grade("pack", "--output", Path(stick, "work.zip")).stdout
        assert "pushd" in grade("init", stick).stdout
        assert "::error" in grade("run", tmp_path, "--only", "l2_distances", "--format", "github", cwd=stick).stdout


@windows
def test_a_handout_is_written_and_grades(grade, tmp_path):
    grade("new-course", "my course")
    assert grade("handout", "--course", "my course", "--output", "讲义 1").returncode == 0
    shutil.copytree(tmp_path / "my course" / "solutions", tmp_path / "讲义 1", dirs_exist_ok=True)
    assert grade(cwd=tmp_path / "讲义 1").returncode == 0


@windows
def test_a_library_is_found_through_path_as_condas_numpy_needs(results, write, tmp_path):
    shutil.copy(Path(sys.base_prefix, "python3.dll"), tmp_path / "linear_algebra.dll")
    path = write("""
        import ctypes
        def gd_step(W, dW, lr):
            ctypes.CDLL("linear_algebra.dll", winmode=0)
            return W - lr * dW
    """)
    assert results(path, "gd_step", env={"PATH": f"{tmp_path};{os.environ['PATH']}"})["gd_step"]["status"] == "passed"


@pytest.fixture
def looping(write, tmp_path):
    """Starts the command on an endless loop, in a console of its own. Gives it with its worker, once that loops."""
    path = write(
        "import os\ndef gd_step(W, dW, lr):\n    open(f'{os.getpid()}.pid', 'w').close()\n    while True: pass"
    )
    (temporary := tmp_path / "tmp").mkdir()
    host = subprocess.Popen(
        [sys.executable, "-c", "from grader.cli import main; main()", "run", path, "--timeout", "100"],
        env=os.environ | {"TMPDIR": str(temporary)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        creationflags=subprocess.CREATE_NO_WINDOW,
    )
    with host:
        while not (marks := list(temporary.rglob("*.pid"))):
            assert host.poll() is None
            time.sleep(0.05)
        worker = psutil.Process(int(marks[0].stem))
        yield host, worker
        host.kill()
        if worker.is_running():
            worker.kill()


@windows
def test_a_worker_ends_when_its_host_is_killed(looping):
    host, worker = looping
    host.kill()
    worker.wait(30)


@windows
def test_ctrl_c_leaves_nothing(looping, tmp_path):
    host, worker = looping
    press = "import ctypes; k = ctypes.windll.kernel32; k.FreeConsole(); "
    press += f"k.AttachConsole({host.pid}); k.GenerateConsoleCtrlEvent(0, 0)"
    subprocess.run([sys.executable, "-c", press], capture_output=True)
    assert (host.communicate(timeout=30)[0], host.returncode) == (b"", 130)
    worker.wait(30)
    assert list((tmp_path / "tmp").iterdir()) == []
