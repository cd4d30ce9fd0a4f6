"""What a later run makes of earlier downloads, drafts and overrides."""

import zipfile

from grader.storage.roster import Ids

RIGHT = "def gd_step(W, dW, lr):\n    return W - lr * dW\n"
WRONG = RIGHT.replace("-", "+")
L1 = "import numpy as np\ndef l1_distances(A, B):\n    return np.abs(A[:, None] - B).sum(axis=2)\n"
BOTH = "gd_step,l1_distances"
WORKSHEET = "Identifier,Full name,Status,Grade,Maximum Grade\nParticipant 7,Ada,{},,10.00\n"
IN_MOODLE = "Ada_7_assignsubmission_file/hw.py"


def test_a_download_saved_over_the_last_one_adds_to_it(marks, source, queries):
    marks(source({"eve_1_10_optimization.py": WRONG, "eve_1_11_distances.py": L1}), only=BOTH)
    assert marks(source({"eve_1_12_optimization-1.py": RIGHT}), only=BOTH)["1"]["score"] == "20"
    assert "still counted: distances.py" in queries()


def test_an_edit_in_a_folder_counts_and_so_does_undoing_it(marks, source):
    folders = ({"ada/hw.py": text, "bob/hw.py": RIGHT} for text in (RIGHT, WRONG, RIGHT))
    assert [marks(source(files, "folder"))["ada"]["score"] for files in folders] == ["10", "0", "10"]


def test_moodle_downloads_go_by_their_dates(marks, tmp_path):
    for name, day, text in (("after.zip", 9, RIGHT), ("early.zip", 1, WRONG)):
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(zipfile.ZipInfo(IN_MOODLE, (2026, 10, day, 12, 0, 0)), text)
    assert marks("after.zip", "early.zip")["7"]["score"] == "10"


def test_a_newer_worksheet_does_not_release_a_draft(marks, source, sheet):
    first = source({IN_MOODLE: WRONG})
    marks(first, "--roster", sheet(WORKSHEET.format("Draft (not submitted)")))
    sheet(WORKSHEET.format("Submitted for grading"))
    assert [row["status"] for row in marks(first).values()] == ["held"]
    assert [row["score"] for row in marks(source({IN_MOODLE: RIGHT}, called="again")).values()] == ["10"]


def test_an_override_is_listed_once_the_work_earns_another_mark(marks, source, sheet, queries):
    overrides = sheet("id,exercise,score\nada,gd_step,5\nbob,softmax,5\n", "by-hand.csv")
    marks(source({"ada.py": WRONG, "bob.py": WRONG}), "--overrides", overrides)
    assert "ada:" not in queries() and "bob: The override of softmax has no effect" in queries()
    assert marks(source({"ada.py": RIGHT}, called="late"))["ada"]["score"] == "5"
    assert "earned 0/10, and it now earns 10/10" in queries()


def test_a_text_file_beside_a_missing_function_holds_the_mark(marks, source):
    rows = marks(source({"ada/hw.py": RIGHT, "ada/l1.txt": L1, "bob/hw.py": RIGHT, "bob/README.txt": ""}), only=BOTH)
    assert {id: row["status"] for id, row in rows.items()} == {"ada": "held", "bob": "graded"}


def test_a_draft_is_held_even_in_a_rearranged_worksheet(marks, source, sheet):
    roster = sheet("Full name,Status,Email address,Identifier\nAda,Draft (not submitted),a@example.org,Participant 7\n")
    assert [row["status"] for row in marks(source({IN_MOODLE: RIGHT}), "--roster", roster).values()] == ["held"]


def test_a_roster_that_gives_other_ids_changes_no_mark(marks, source, sheet, table):
    files = {f"{who}_assignsubmission_file/optimization.py": RIGHT for who in ("Ada Quill_7", "Bo Lind_8")}
    times = sheet("id,submitted\n7,2026-10-02 09:00\n8,2026-10-03 09:00\n", "times.csv")
    rule = ("--due", "2026-10-02", "--late-penalty", "10%/day", "--times", times)
    found = marks(source(files), *rule, "--overrides", sheet("id,adjust\n7,-3\n", "by-hand.csv"))
    assert {id: row["score"] for id, row in found.items()} == {"7": "7", "8": "9"}
    sheet("id,adjust\n7,-3\nbo@example.edu,-2\n", "by-hand.csv")
    found = marks("--roster", sheet("id,name,email\n101,Ada Quill,ada@example.edu\n102,Bo Lind,bo@example.edu\n"))
    assert {id: row["score"] for id, row in found.items()} == {"101": "7", "102": "7"}
    assert [(row["id"], row["before"], row["after"]) for row in table("changes.csv")] == [("102", "9", "7")]


def test_an_outdated_total_is_listed_though_a_roster_gave_another_id(marks, source, sheet, queries):
    marks(source({IN_MOODLE: WRONG}), "--overrides", sheet("id,score\n7,5\n", "by-hand.csv"))
    marks(source({IN_MOODLE: RIGHT}), "--roster", sheet("id,name\n101,Ada\n"))
    assert "Ada (101): The override of the total to 5 was set when the work earned 0/10" in queries()


def test_an_alias_counts_only_if_it_can_mean_one_student():
    ids = Ids(["7", "8", "9"], [("8", "7"), ("ada", "7"), ("twin", "8"), ("twin", "9"), ("", "9")])
    assert [ids.find(typed) for typed in ("8", "ADA", "twin", "")] == ["8", "7", None, None]


def test_a_row_does_not_go_to_the_classmate_who_is_given_its_id(grade, marks, source, sheet, table):
    def refusal(*args):
        done = grade("class", "--output", "out", *args)
        assert done.returncode == 2
        return " ".join(done.stderr.split())

    def scores(*args):
        return {row["name"]: row["score"] for row in marks(*args).values()}

    files = {IN_MOODLE: RIGHT, "Bo_8_assignsubmission_file/hw.py": WRONG}
    assert scores(source(files), "--overrides", sheet("id,adjust\n8,+3\n", "by-hand.csv")) == {"Ada": "10", "Bo": "3"}
    roster = sheet("id,name\n8,Ada\n9,Bo\n10,Cy\n")
    told = refusal("--roster", roster)
    assert "by-hand.csv, row 2: the ids have changed" in told and "now “Bo (9)”. Now it is “Ada (8)”" in told
    sheet("id,adjust,score\nBo (9),+3,\n10,,5\n", "by-hand.csv")
    assert scores("--roster", roster) == {"Ada": "10", "Bo": "3", "Cy": "5"}
    assert [row["name"] for row in table("changes.csv")] == ["Cy"]

    sheet("id,name\n10,Ada\n9,Bo\n8,Cy\n")  # Cy handed in nothing, and is known only by name.
    assert "row 3: the ids have changed since the last run, when 10 was the student who is now “Cy (8)”" in refusal()
    sheet("id,adjust,score\n9,+3,\nCy (8),,5\n", "by-hand.csv")
    assert "times.csv, row 2: the ids" in refusal("--times", sheet("id,submitted\n8,2026-10-02 09:00\n", "times.csv"))
    sheet("file,id\nBo (8),10\n", "out/owners.csv")
    assert "owners.csv, row 2: the ids" in refusal()
    sheet("file,id\n", "out/owners.csv")
    assert scores() == {"Ada": "10", "Bo": "3", "Cy": "5"} and not table("changes.csv")
