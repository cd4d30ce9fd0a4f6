"""What lateness costs, by each LMS's own way of telling the time."""

from datetime import datetime, timedelta

import pytest

from grader.classroom.lateness import LateRule, Timing
from grader.classroom.settings import ClassSettings
from grader.errors import InputError
from grader.storage import times

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
RULE = ("--due", "2026-10-02T23:59", "--late-penalty", "10%/day")
NEW_YORK = {"timezone": "America/New_York"}


def deduction(time, score=100, extension=None, is_late=None, due="2026-10-02 23:59", late_penalty="10%/day", **more):
    rule = LateRule.of(ClassSettings(due=due, late_penalty=late_penalty, **more))
    timing = Timing(time and times.time_in(time, rule.zone), is_late, [extension] if extension else [])
    return rule.assess(timing, 100).deduction(score)


@pytest.mark.parametrize(
    ("time", "given", "points"),
    [
        ("2026-10-02 23:59:00.9", {}, 0),
        ("2026-10-02 23:59:01", {}, 10),
        ("2026-10-03 23:59:00", {}, 10),
        ("2026-10-03 23:59:01", {}, 20),
        ("2026-10-02 23:59:59", {"due": "2026-10-02"}, 0),
        ("2026-12-01 12:00", {"score": 35}, 35),
        ("2026-10-03 02:00", {"late_penalty": "2%/hour"}, 6),
        ("2026-10-03 12:00", {"late_penalty": "5%/12h"}, 10),
        ("2026-10-09 12:00", {"late_penalty": "25%"}, 25),
        ("2026-10-09 12:00", {"late_penalty": ""}, 0),
        ("2026-10-03 00:14", {"grace": "15min"}, 0),
        ("2026-10-04 00:14", {"grace": "15min"}, 10),
        ("2026-10-09 12:00", {"late_floor": "50%", "score": 80}, 30),
        ("2026-10-09 12:00", {"late_floor": "50%", "score": 40}, 0),
        ("2026-10-05 12:00", {"extension": timedelta(days=2)}, 10),
        ("2026-10-05 12:00", {"extension": datetime(2026, 10, 5, 12)}, 0),
        ("2026-10-03 12:00", {"extension": datetime(2026, 9, 1)}, 10),
        # A time with a zone and one without cannot be compared, unless no zone would make a difference.
        ("2026-10-03 03:00 UTC", {}, None),
        ("2026-10-03 03:00", {"due": "2026-10-02T23:59-04:00"}, None),
        ("2026-09-30 03:00 UTC", {}, 0),
        ("2026-10-03 03:00 UTC", NEW_YORK, 0),
        ("2026-10-03 04:00 UTC", {"due": "2026-10-02T23:59-04:00"}, 10),
        ("Oct 3, 2026 at 12:05am EDT", NEW_YORK, 10),
        # The clocks there go back on 1 November, and forward on 8 March.
        ("2026-11-01 23:30", {"due": "2026-10-31 23:59", **NEW_YORK}, 10),
        ("2026-03-09 00:30", {"due": "2026-03-07 23:59", **NEW_YORK}, 20),
        ("2026-11-01 03:00", {"due": "2026-10-31 23:59", "late_penalty": "1%/hour", **NEW_YORK}, 5),
        ("2026-11-01 01:30", {"due": "2026-10-31 23:59", "late_penalty": "1%/hour", **NEW_YORK}, None),
        ("2026-11-01 01:30 EST", {"due": "2026-10-31 23:59", "late_penalty": "1%/hour", **NEW_YORK}, 3),
        (None, {}, None),
        (None, {"score": 0}, 0),
        (None, {"is_late": False}, 0),
        (None, {"is_late": True}, None),
        (None, {"is_late": True, "late_penalty": "25%"}, 25),
        (None, {"is_late": True, "late_penalty": "25%", "grace": "1h"}, None),
    ],
)
def test_the_deduction(time, given, points):
    assert deduction(time, **given) == points


@pytest.mark.parametrize(
    "text",
    [
        "Saturday, 3 October 2026, 9:20 PM",
        "Saturday, October 3, 2026, 9:20\u202fPM",
        "Samstag, 3. Oktober 2026, 21:20",
        "2026年10月3日 星期六 21:20",
        "2026年 10月 03日(週六) 下午 9:20",
        "03.10.2026 21:20",
        "2026/10/3 21:20",
    ],
)
def test_a_time_as_an_lms_or_a_spreadsheet_writes_it(text):
    assert times.time_in(text) == datetime(2026, 10, 3, 21, 20)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"due": "3/10/2026 21:20"}, "day or the month first"),
        ({"due": "Oct 3 21:20"}, "not a time"),
        ({"due": "2026-10-03 21:20 CST"}, "which zone CST"),
        ({"due": ""}, "needs --due"),
        ({"timezone": "America/NewYork"}, "Did you mean America/New_York"),
        ({"late_penalty": "10/day"}, "share of the maximum"),
        ({"late_penalty": "10%/fortnight"}, "share of the maximum"),
        ({"grace": "15"}, "length of time"),
    ],
)
def test_a_rule_that_is_unclear_is_refused(given, words):
    with pytest.raises(InputError, match=words):
        deduction(None, **given)


def scores(rows):
    return [row["score"] or row["status"] for row in rows.values()]


def test_moodles_worksheet_gives_times_and_extensions_until_the_work_changes(marks, source, sheet, table, queries):
    def day(number):
        return f"Monday, {number} October 2026, 9:20 PM"

    people = {"Ann": ("", 2), "Bo": (" - 1 day 21 hours late", 4), "Cy": (f" - Extension granted until: {day(5)}", 6)}
    rows = [
        f'Participant {n},{name},"Submitted for grading{status}",,100.00,"{day(number)}","{day(9)}"'
        for n, (name, (status, number)) in enumerate(people.items(), 1)
    ]
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
    files = {f"{name}_{n}_assignsubmission_file/hw.py": RIGHT for n, name in enumerate(people, 1)}
    bo = marks(source(files), "--roster", sheet("\n".join([header, *rows])), *RULE)["Participant 2"]
    assert [bo[name] for name in ("raw_score", "deduction", "score", "late")] == ["10", "2", "8", "yes"]
    assert bo["reason"].startswith("Late by 1 d 21 h 21 min: it was due at 2026-10-02 23:59. The penalty is 10%/day.")
    assert [row["Grade"] for row in table("moodle-worksheet.csv")] == ["100", "80", "90"]

    again = source({"Ann_1_assignsubmission_file/hw.py": RIGHT + "# later"}, called="again")
    assert scores(marks(again)) == ["held", "8", "9"]
    assert "has changed since its time was given" in queries()
    assert scores(marks("--late-penalty", "none")) == ["10", "10", "10"]
    assert [(row["before"], row["after"]) for row in table("changes.csv")] == [("8", "10"), ("9", "10"), ("", "10")]


def test_canvas_s_late_work_is_held_until_its_time_is_given(marks, source, sheet, table, tmp_path):
    late = {f"{name}_LATE_40{n}_900{n}_hw.py": RIGHT for n, name in enumerate(["bo", "cy", "di"], 2)}
    assert scores(marks(source({"ann_401_9001_hw.py": RIGHT, **late}), *RULE)) == ["10", "held", "held", "held"]
    assert [row["ID"] for row in table("canvas.csv")] == ["", "401"]

    report = [
        "Student Name,Student ID,Assignment Name,Due Date,Submitted Date",
        'Ann,401,HW 1,"Oct 2, 2026","Oct 3, 2026 at 1:00:00 AM EDT"',  # Canvas has since given her longer.
        'Bo,402,Quiz,"Sep 1, 2026","Sep 9, 2026 at 1:00:00 AM EDT"',
        'Bo,402,HW 1,"Oct 2, 2026","Oct 5, 2026 at 1:00:00 AM EDT"',
        'Cy,403,HW 1,"Oct 4, 2026","Oct 5, 2026 at 1:00:00 AM EDT"',
    ]
    sheet("id,extension,reason\n404,waived,Was ill\n", "out/overrides.csv")
    flags = "--times", sheet("\n".join(report), "report.csv"), "--title", "HW 1", "--timezone", "America/New_York"
    assert scores(marks(*flags)) == ["10", "7", "9", "10"]
    assert "Points taken off: 3." in (tmp_path / "out/reports/402.html").read_text("utf-8")


def test_folders_with_nbgrader_s_timestamps_or_times_given_by_hand(marks, source, sheet):
    files = {f"{name}/ps1/hw.py": RIGHT for name in ("ann", "bo", "cy", "di", "eve")}
    files["ann/ps1/timestamp.txt"] = "2026-10-03 03:59:00.123456 UTC"
    files["bo/ps1/timestamp.txt"] = "2026-10-04 21:00:00.5 America/Los_Angeles\n"
    by_hand = sheet("id,extension,submitted\n*,1 day,\ncy,10/5/2026 23:59,2026-10-06 08:00\n")
    listed = sheet("id;submitted\ncy;30/09/2026 08:00\ndi;07/10/2026 08:00\n", "times.csv")
    flags = "--timezone", "America/New_York", "--overrides", by_hand, "--times", listed
    assert scores(marks(source(files, "folder"), *RULE, *flags)) == ["10", "8", "9", "6", "held"]
