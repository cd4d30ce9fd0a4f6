"""A timeout is the code's doing. The load here is real: the test's own busy processes, on the worker's core."""

import os
import signal
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.pipeline import Grader
from grader.sandbox import clock, limits
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it pins processes to a core")

HELPERS = """
import functools, os, threading, time
def work(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
def in_threads(count, function, *args):
    threading.stack_size(2**18)
    threads = [threading.Thread(target=function, args=args) for _ in range(count)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
def sort_for_ever():
    while True: np.sort(np.arange(50_000.0) % 7)
def sync_for_ever():
    with open("file", "wb", 0) as file:
        while True: file.seek(0), file.write(b"x"), os.fsync(file.fileno())
"""


@pytest.fixture
def marked(sandbox, write, monkeypatch):
    """Grades right code that first runs a statement. `disturb` gets the id of each worker."""

    def run(statement, disturb, seconds=0.3, level="sandbox"):
        path = write(f"""{HELPERS}
once = functools.cache(lambda: {statement})
def gd_step(W, dW, lr):
    once()
    return W - lr * dW
""")
        course = load_course("basics")
        with Sandbox("process") as unconfined:
            source = sandbox if level == "sandbox" else unconfined
            start = source.start

            def start_disturbed(*args):
                process = start(*args)
                process.replies.peek(1)
                disturb(process.pid)
                return process

            monkeypatch.setattr(source, "start", start_disturbed)
            return Grader(course, source, seconds=seconds).grade(read(path), select(course, "gd_step"), "").exercises[0]

    return run


@pytest.fixture
def crowd():
    """Puts a worker on a core with three busy processes. Linux may share a core by session, so each has its own."""
    core = {max(os.sched_getaffinity(0))}
    spin = "import time\nwhile time.process_time() < 30: pass"
    busy = [subprocess.Popen([sys.executable, "-c", spin], start_new_session=True) for _ in range(3)]
    for process in busy:
        os.sched_setaffinity(process.pid, core)
    yield lambda pid: os.sched_setaffinity(pid, core)
    for process in busy:
        process.kill()
        process.wait()


@pytest.fixture
def patient(monkeypatch):
    """Other tests may be loading the machine as well."""
    monkeypatch.setattr(limits, "BUSY_SECONDS", 120)


@pytest.fixture(params=["linux", "elsewhere"])
def any_clock(request, monkeypatch):
    if request.param == "elsewhere":
        monkeypatch.setattr(clock, "start", lambda pid, exchange: clock.SpareProcessorClock(pid))


@pytest.mark.parametrize("statement", ["work(0.15)", "in_threads(1, work, 0.15)", "in_threads(5, work, 0.03)"])
def test_right_code_passes_under_load(marked, crowd, patient, statement):
    assert marked(statement, crowd).status == "passed"


@pytest.mark.parametrize("statement", ["time.sleep(600)", "in_threads(3, threading.Event().wait)"])
def test_waiting_is_a_timeout_under_load_too(marked, crowd, patient, statement):
    assert marked(statement, crowd).status == "timeout"


@pytest.mark.parametrize(
    "statement",
    [
        "in_threads(50, work, 600)",
        "in_threads(50, sort_for_ever)",
        "[in_threads(4, work, 0.001) for _ in iter(int, 1)]",
    ],
)
def test_threads_do_not_hide_an_endless_loop(marked, any_clock, patient, statement):
    one_core = {max(os.sched_getaffinity(0))}
    assert marked(statement, lambda pid: os.sched_setaffinity(pid, one_core)).status == "timeout"


def test_the_disk_does_not_hide_an_endless_loop(confined, marked):
    assert marked("sync_for_ever()", lambda pid: None).status == "timeout"


@pytest.mark.parametrize("level", ["sandbox", "process"])
@pytest.mark.slow
def test_a_stopped_worker_is_not_the_students_zero(marked, any_clock, level):
    result = marked("None", lambda pid: os.kill(pid, signal.SIGSTOP), seconds=0.1, level=level)
    assert result.status == "grader_error"
    assert "too busy" in result.summary


def test_a_starved_worker_is_not_the_students_zero(marked, crowd, monkeypatch):
    monkeypatch.setattr(limits, "BUSY_FACTOR", 1)  # This spares the test a twentyfold load.
    result = marked("work(1.5)", crowd, seconds=2)
    assert result.status == "grader_error"
    assert "too busy" in result.summary


@pytest.mark.parametrize(("is_idle", "status"), [(True, "timeout"), (False, "grader_error")])
def test_without_thread_states_sleep_counts_only_beside_an_idle_processor(marked, monkeypatch, is_idle, status):
    """The machine's idle time is made up, since a test cannot keep the other processors free."""
    monkeypatch.setattr(clock, "start", lambda pid, exchange: clock.SpareProcessorClock(pid))
    monkeypatch.setattr("psutil.cpu_times", lambda: SimpleNamespace(idle=time.monotonic() if is_idle else 0))
    assert marked("time.sleep(600)", lambda pid: None, seconds=0.1).status == status


def test_the_host_does_one_errand_during_each_job_and_a_failed_one_costs_nothing(write):
    course, done = load_course("basics"), []
    path = write("ONE = int(1)\ndef gd_step(W, dW, lr):\n    return W - lr * dW * ONE\n")
    with Sandbox() as sandbox:
        sandbox.errands += [lambda: done.append(1) or 1 / 0, lambda: done.append(2)]
        report = Grader(course, sandbox, "tests").grade(read(path), select(course, "gd_step"), "")
    assert (report.score, done) == (10, [1])
