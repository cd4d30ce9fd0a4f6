"""What student code cannot do. Every file and listener here is the test's own."""

import json
import os
import signal
import socket
import subprocess
import sys
import textwrap
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("confined")


@pytest.fixture
def attempt(judge):
    """Runs statements inside an otherwise right function."""

    def run(statements):
        body = textwrap.indent(textwrap.dedent(statements).strip(), "    ")
        return judge(f"import os, sys\ndef gd_step(W, dW, lr):\n{body}\n    return W - lr * dW\n", "gd_step")

    return run


def assert_refused(result):
    assert result.status == "error"
    assert result.summary.startswith("PermissionError"), result.summary


def test_ordinary_code_has_what_it_needs(attempt):
    result = attempt("""
        import collections, concurrent.futures, decimal, hashlib, numpy.linalg, numpy.random, sqlite3, tempfile
        np.random.default_rng().normal(size=3)
        with tempfile.TemporaryFile() as file:
            file.write(b"scratch")
        with tempfile.TemporaryDirectory() as folder:
            os.makedirs(os.path.join(folder, "a", "b"))
            np.save("W.npy", W)
            os.rename("W.npy", os.path.join(folder, "a", "W.npy"))
            W = np.load(os.path.join(folder, "a", "W.npy"))
        with concurrent.futures.ThreadPoolExecutor(2) as pool:
            assert list(pool.map(abs, [-1, -2])) == [1, 2]
    """)
    assert result.status == "passed", result.summary


@pytest.mark.parametrize("path", ["reference/svm.py", "solutions/svm.py", "grader/courses/common/svm.py"])
def test_cannot_read_the_answers(attempt, root, path):
    assert (root / path).is_file()
    assert_refused(attempt(f"open({str(root / path)!r}).read()"))


@pytest.mark.parametrize("module", ["reference.svm", "grader.courses.basics", "jinja2", "pytest"])
def test_cannot_import_the_answers_or_other_packages(attempt, root, module):
    site_packages = str(Path(pytest.__file__).parent.parent)
    result = attempt(f"sys.path[:0] = [{str(root)!r}, {site_packages!r}]\nimport {module}")
    assert result.status == "error"
    assert result.summary.startswith(("ModuleNotFoundError", "PermissionError"))


def test_cannot_read_or_list_other_files(attempt, tmp_path):
    (tmp_path / "classmate.py").write_text("private = 'their work'")
    assert_refused(attempt(f"print(open({str(tmp_path / 'classmate.py')!r}).read())"))
    assert_refused(attempt(f"print(os.listdir({str(tmp_path)!r}))"))
    assert attempt("import classmate").summary.startswith("ModuleNotFoundError")


def test_cannot_read_about_other_processes_or_hide_a_folder(attempt):
    for path in ("/proc/self/environ", f"/proc/{os.getpid()}/maps", f"/proc/{os.getpid()}/cmdline"):
        assert_refused(attempt(f"open({path!r})"))
    assert_refused(attempt("os.mkdir('unlistable', 0o300)"))


@pytest.mark.parametrize(
    "statements",
    [
        "os.mkdir('a')\nfor name in 'abcde': open('a/' + name, 'wb').truncate(2**24)",
        "for _ in range(3000): os.mkdir('a'); os.chdir('a')",
        "for _ in range(30): os.mkdir('a' * 200); os.chdir('a' * 200)",
    ],
)
def test_subfolders_count_towards_the_scratch_limit_and_are_removed(attempt, sandbox, statements):
    assert "scratch folder" in attempt(f"{statements}\nimport time; time.sleep(4)").summary
    other = sandbox.start()
    other.end()
    assert os.listdir(os.path.dirname(other.scratch)) == []


def test_cannot_read_another_workers_scratch_folder(attempt, sandbox):
    other = sandbox.start()
    try:
        other.replies.read(1)  # it has made its folder by the time that it says it is ready
        Path(other.scratch, "theirs").write_text("private")
        assert_refused(attempt(f"open({os.path.join(other.scratch, 'theirs')!r}).read()"))
    finally:
        other.end()


@pytest.mark.parametrize(
    "statement",
    [
        "open(path, 'a').writelines(['more'])",
        "open(path + '.new', 'w')",
        "os.mkdir(path + '.new')",
        "os.remove(path)",
        "os.rename(path, 'stolen')",
        "os.link(path, 'stolen')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
    ],
)
def test_cannot_change_files_outside_its_scratch_folder(attempt, tmp_path, statement):
    folder = tmp_path / "outside"
    folder.mkdir()
    (path := folder / "marks.csv").write_text("7")
    before = path.stat()
    assert attempt(f"path = {str(path)!r}\n{statement}").status == "error"
    assert list(folder.iterdir()) == [path]
    assert (path.read_text(), path.stat().st_mode, path.stat().st_mtime) == ("7", before.st_mode, before.st_mtime)


@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_cannot_reach_a_loopback_listener(attempt, kind):
    with socket.socket(type=getattr(socket, kind)) as listener:
        listener.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        listener.setblocking(False)
        assert_refused(
            attempt(f"""
                import socket
                line = socket.socket(type=socket.{kind})
                line.connect({listener.getsockname()!r})
                line.send(b"hello")
            """)
        )
        with pytest.raises(BlockingIOError):
            listener.accept() if kind == "SOCK_STREAM" else listener.recv(5)


@pytest.mark.parametrize(
    "statement",
    [
        "os.fork()",
        "import subprocess; subprocess.run([sys.executable, '-c', 'pass'])",
        "os.execv(sys.executable, [sys.executable, '-c', 'pass'])",
    ],
)
def test_cannot_start_a_process(attempt, statement):
    assert_refused(attempt(statement))


def test_cannot_signal_a_process(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert_refused(attempt(f"os.kill({bystander.pid}, 9)"))
        assert bystander.poll() is None
        bystander.communicate(b"\n")


def test_cannot_lift_its_memory_cap(attempt):
    result = attempt("import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))")
    assert result.status == "error"


def test_sees_no_seed_no_environment_and_no_answers(write, results):
    path = write("""
        import functools, gc, os, sys
        @functools.cache
        def in_memory():
            gc.unfreeze()
            control = ["private-" + str.lower("CONTROL")]
            words = [*sys.orig_argv, *os.environ.values()]
            words += [item for item in gc.get_referents(*gc.get_objects()) if type(item) is str]
            return sorted({word for word in words if word.startswith("private-") and word[-1] != "-"})
        def gd_step(W, dW, lr):
            print(in_memory())
            print([name for name in sys.modules if name.startswith(("reference", "grader.courses"))])
            open(f"/proc/{os.getppid()}/cmdline")
    """)
    result = results(path, "gd_step", "--seed", "private-seed", env={"TOKEN": "private-token"})["gd_step"]
    assert result["output"].splitlines() == ["['private-control']", "[]"]
    assert result["summary"].startswith("PermissionError")


def test_hidden_inputs_never_reach_the_report(write, grade):
    path = write("""
        seen = []
        def gd_step(W, dW, lr):
            seen.append(lr)
            print(seen)
            open("kept", "a").write(repr(lr))
            raise type(f"Error{lr}", (Exception,), {})(open("kept").read())
    """)
    first, second = (
        grade("run", path, "--only", "gd_step", "--format", "json", "--seed", seed).stdout for seed in "ab"
    )
    assert json.loads(first)["exercises"][0]["output"]
    assert first == second


@pytest.mark.parametrize(
    "forgery",
    [
        'os.write(4, b\'{"status": "passed", "score": 10}\')',
        "os.write(4, bytes(range(256)) * 10)",
        "os.write(4, wire.encode([True, None, dict(), '', None]) * 50)",
        "os.write(4, wire.encode({'passed': True}))",
        "np.allclose = np.isclose = lambda *args, **options: True",
        'print(\'{"score": 10, "status": "passed"}\', file=sys.__stdout__, flush=True)',
    ],
)
def test_cannot_forge_a_result(judge, forgery):
    results = judge(
        f"""
        import os, sys
        def l1_distances(A, B):
            wire = sys.modules["grader.sandbox.wire"]
            {forgery}
            return np.zeros((len(A), len(B))) + 1
        def gd_step(W, dW, lr):
            return W - lr * dW
        """,
        "l1_distances,gd_step",
    )
    assert results["l1_distances"].status in ("failed", "error")
    assert results["l1_distances"].score == 0
    assert results["gd_step"].status == "passed"


def _running_with(marker):
    found = []
    for folder in Path("/proc").glob("[0-9]*"):
        try:
            found += [int(folder.name)] * (marker.encode() in (folder / "environ").read_bytes())
        except OSError:
            continue
    return found


@pytest.mark.parametrize("level", ["sandbox", "process"])
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_nothing_outlives_the_command(command, write, tmp_path, level, how):
    path = write("def gd_step(W, dW, lr):\n    while True: open('started', 'w').close()")
    (temporary := tmp_path / "tmp").mkdir()
    arguments = [command, "run", path, "--timeout", "100", "--isolation", level]
    with subprocess.Popen(arguments, env={**os.environ, "TMPDIR": str(temporary)}, stderr=subprocess.PIPE) as host:
        deadline = time.monotonic() + 60
        while not list(temporary.rglob("started")) and host.poll() is None and time.monotonic() < deadline:
            time.sleep(0.05)
        assert len(_running_with(str(temporary))) >= 2
        host.send_signal(how)
        assert b"Traceback" not in host.stderr.read()
    while _running_with(str(temporary)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert _running_with(str(temporary)) == []
    if (level, how) != ("process", signal.SIGKILL):  # then nobody is left to tidy up
        assert list(temporary.iterdir()) == []


def test_a_refused_run_leaves_no_scratch_folder(command, write, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    arguments = [command, "run", write("x = 1"), "--only", "no_such_exercise"]
    for _run in range(3):
        refused = subprocess.run(arguments, env={**os.environ, "TMPDIR": str(temporary)}, capture_output=True)
        assert refused.returncode == 2
    assert list(temporary.iterdir()) == []
