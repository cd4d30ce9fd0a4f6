"""From what the work earned to the final mark, by the rows of overrides.csv."""

import pytest

from grader.classroom import overrides
from grader.classroom.final_mark import settle
from grader.classroom.lateness import Lateness
from grader.errors import InputError
from grader.storage.roster import Ids

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
EARNED, MAXIMA = {"a": 6, "b": 10}, {"a": 10, "b": 30}


@pytest.fixture
def final(sheet):
    def of(*rows, late=0):
        path = sheet("\n".join(["id;exercise;score;adjust;reason;extension;submitted", *rows]))
        own = overrides.of_student(overrides.read(path, None, Ids(["ada"]), MAXIMA), "ada", has_work=True)
        return settle(EARNED, MAXIMA, own, has_work=True, lateness=Lateness(least_cost=late, most_cost=late))

    return of


@pytest.mark.parametrize(
    ("rows", "late", "score"),
    [
        *((["ada;;;" + typed], 0, 18) for typed in ("+2", "2", "'+2", "＋2", "5%", "2,0")),
        *((["ada;;;" + typed], 0, 12) for typed in ("-4", "−4", "-10%", "-10,00 %", "'-10%")),
        (["ada;a;;-10%"], 0, 15),
        (["ada;a;;-9"], 0, 10),
        (["ada;;;-20", "ada;;;+5"], 0, 1),
        (["ada;;;-20"], 0, 0),
        (["*;;;+1", "ada;;;+1", "ada;b;;30"], 0, 48),
        (["*;a;10", "ada;a;;-1"], 0, 19),
        (["ada;a;7", "*;a;10", "*;a;;+1"], 0, 17),
        (["ada;b;EX"], 0, 24),
        (["ada;;;;Well done", "ada"], 0, 16),
        (["ada;a;10"], 8, 12),
        (["ada;;;+2"], 40, 2),
        (["*;;30"], 8, 22),
        (["ada;;30", "*;;;+1"], 8, 30),
    ],
)
def test_the_final_mark(final, rows, late, score):
    assert final(*rows, late=late).score == score


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("ada;;-3", "column called adjust"),
        ("ada;;5;+1", "both a score and an adjustment"),
        ("ada;;;#NAME?", "not like -3"),
        ("ada;a", "has no score"),
        ("ada;;;-1;Typo", "an earlier row is the same"),
        ("ada;;;;;2", "not like 2 days"),
        ("ada;a;;;;2 days", "for the whole work"),
        ("ada;;;;;;2026-10-03", "no time of day"),
    ],
)
def test_a_bad_row_is_named(final, row, words):
    with pytest.raises(InputError, match=f"row 3: .*{words}"):
        final("ada;;;-1;Typo", row)


def test_adjustments_move_with_a_regrade_and_settle_nothing_else(marks, source, sheet, table, queries, tmp_path):
    roster = sheet("id\nada\nbob\ncy\ndi\neve\nfay\n")
    rows = ["*,,+1,Snow day", "ada,,-20%,No comments", "bob,EX,,Ill", "cy,,+1,See me", "di,,,Send it again", "eve,5,,"]
    by_hand = sheet("\n".join(["id,score,adjust,reason", *rows, "fay,EX,,"]), "by-hand.csv")
    files = {"ada.py": WRONG, "bob.py": RIGHT, "di.rar": "Rar!", "eve.py": WRONG}
    assert marks(source(files), "--roster", roster, "--overrides", by_hand)["ada"]["score"] == "0"
    found = marks(source({"ada.py": RIGHT, "eve.py": RIGHT}, called="again"))
    assert [found["ada"][name] for name in ("raw_score", "adjustment", "score")] == ["10", "-1", "9"]
    assert [row["status"] for row in found.values()] == ["graded", "excused", "missing", "held", "graded", "excused"]
    sent = {row["SIS User ID"]: row["basics"] for row in table("canvas.csv")[1:]}
    assert sent == {"ada": "9", "bob": "EX", "eve": "5", "fay": "EX"}
    assert "The total is adjusted by -2. No comments" in (tmp_path / "out/reports/ada.html").read_text("utf-8")
    assert "Send it again" in (tmp_path / "out/reports/di.html").read_text("utf-8")
    for words in ("since nothing was handed in", "since that mark is fixed", "earned 0/10, and it now earns 10/10"):
        assert queries().count(words) == 1
