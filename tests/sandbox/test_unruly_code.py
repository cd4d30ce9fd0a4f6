"""Whatever one function does, it costs that exercise alone, and the report says why."""

import json
import os
import sys

import pytest

from grader.catalog.loading import load_course
from grader.catalog.selection import select
from grader.grading.student_function import StudentFunction
from grader.pipeline import Grader
from grader.sandbox.messages import Call
from grader.sandbox.processes import Sandbox
from grader.submissions.reading import read

UNRULY = [
    ("while True: pass", "timeout", "still running after", 3),
    ("import time; time.sleep(600)", "timeout", "still running after", 3),
    ("import os; os._exit(0)", "error", "ended the whole program", None),
    ("exit()", "error", "calls exit()", 3),
    ("raise KeyboardInterrupt", "error", "KeyboardInterrupt", 3),
    ("np.lib.stride_tricks.as_strided(np.zeros(1), [9], [2**50]).sum()", "error", "crashed", None),
    ("input('ready? ')", "error", "input()", 3),
    ("keep = np.ones(500_000_000)", "error", "1,024 MB of memory", 3 if sys.platform == "linux" else None),
    ("return l1_distances(A, B)", "error", "keeps calling itself", 3),
    ("return np.zeros((4000, 4000))", "failed", "", None),
    ("import itertools; return itertools.count()", "failed", "", None),
    ("a = []; a.append(a); return a", "failed", "", None),
    ("np.subtract = np.multiply = None; raise ValueError", "error", "ValueError", 3),
]


@pytest.mark.parametrize("level", [pytest.param("sandbox", marks=pytest.mark.posix), "process"])
@pytest.mark.parametrize(("statement", "status", "words", "line"), UNRULY)
@pytest.mark.slow
def test_costs_one_exercise(write, sandbox, level, statement, status, words, line):
    path = write(f"""
        def l1_distances(A, B):
            {statement}
        def gd_step(W, dW, lr):
            return np.subtract(W, np.multiply(lr, dW))
    """)
    course, seconds = load_course("basics"), 0.4 if status == "timeout" else 20
    with Sandbox("process") as unconfined:
        grader = Grader(course, sandbox if level == "sandbox" else unconfined, seconds=seconds)
        unruly, right = grader.grade(read(path), select(course, "l1_distances,gd_step"), "").exercises
    assert (unruly.status, unruly.score, right.status) == (status, 0, "passed")
    assert words in unruly.summary
    if line:
        assert unruly.suspects[0].place.line == line


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("[open(f'file{i}', 'w').close() for i in range(2000)]", "scratch folder"),
        ("threading.stack_size(2**16); [threading.Timer(99, int).start() for _ in range(99)]", "threads"),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="threads are counted through /proc")
def test_other_limits(judge, statement, words):
    result = judge(f"import threading, time\ndef gd_step(W, dW, lr):\n    {statement}\n    time.sleep(99)", "gd_step")
    assert result.status == "error"
    assert words in result.summary


def test_prints_and_warnings_cost_nothing(judge):
    result = judge(
        """
        import os, sys
        def gd_step(W, dW, lr):
            np.log(np.zeros(1))
            print("debug " * 200_000)
            os.write(1, b"raw" * 50_000), sys.stderr.write("more")
            return W - lr * dW
        """,
        "gd_step",
    )
    assert result.status == "passed"
    assert result.output.startswith("RuntimeWarning: divide by zero encountered in log\ndebug debug")
    assert len(result.output) <= 600


@pytest.mark.posix
def test_the_process_level_is_reported_and_leaves_root(write, grade):
    path = write("""
        import os
        def gd_step(W, dW, lr):
            import fractions, numpy.fft
            print(os.getuid(), os.environ.get("TOKEN"))
            return W - lr * dW
    """)
    done = grade(
        "run", path, "--only", "gd_step", "--format", "json", env={"GRADLINGS_ISOLATION": "process", "TOKEN": "x"}
    )
    report = json.loads(done.stdout)
    assert (report["isolation"], report["score"]) == ("process", 10)
    assert report["exercises"][0]["output"] == f"{os.getuid() or 65534} None\n"


def test_a_kernel_without_a_sandbox_falls_back_to_a_process(write, monkeypatch):
    from grader.sandbox import processes

    monkeypatch.setattr(processes._Setup, "template", lambda self: processes._Template([sys.executable, "-c", ""]))
    course = load_course("basics")
    with Sandbox() as sandbox:
        report = Grader(course, sandbox).grade(
            read(write("gd_step = lambda W, dW, lr: W - lr * dW")), select(course, "gd_step"), ""
        )
    assert (report.isolation, report.score) == ("process", 10)


def test_a_worker_that_cannot_start_is_not_the_students_zero(write, monkeypatch):
    from grader.sandbox import processes

    monkeypatch.setattr(processes._Setup, "command", lambda *args, **options: [sys.executable, "-c", ""])
    course = load_course("basics")
    with Sandbox() as sandbox:
        report = Grader(course, sandbox).grade(
            read(write("def gd_step(W, dW, lr): return W")), select(course, "gd_step"), ""
        )
    assert (report.exercises[0].status, report.exit_code) == ("grader_error", 3)


def test_a_job_may_have_less_memory_than_the_course_allows(sandbox, write):
    course = load_course("basics")
    (exercise,) = course.exercises_among(["vector_norm"])
    grader = Grader(course, sandbox)
    code = "import time\ndef vector_norm(x):\n    held = np.ones(10**7)\n    time.sleep(0.3)"
    program = grader.find(grader.open(read(write(code))), exercise)
    with grader.slot() as slot:
        student = StudentFunction(exercise, program, slot, 5)
        assert student.run([Call((0,))]).stop is None
        assert student.run([Call((0,))], memory_mb=32).stop.reason == "memory"
