"""The pages, in a real Chromium with no network."""

import json
import re
from itertools import product
from random import Random

import pytest

from grader.authoring.problems.parts import Part, Slip
from grader.authoring.problems.precision import HUNDREDTHS
from grader.problems import answers, formats
from grader.problems.carrying import follow
from grader.problems.formats.documents import script
from grader.problems.formats.interactive import page_data
from grader.problems.formats.practice import marking_rules
from grader.problems.loading import load_bank
from grader.problems.marking import mark_problem, remarks

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)


def test_the_key_is_typeset_offline_and_keeps_names_as_text(page, whole_set, awkward_name):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((whole_set / "key.html").as_uri())
    assert len(requests) == 1
    assert page.title() == "Test <i>1</i> & $2$"
    assert awkward_name in page.locator("header").nth(1).text_content() and not page.locator("#x").count()
    assert not re.search(r"[\\$]", " ".join(page.locator("section").all_text_contents()))
    top, bottom = (page.locator("mfrac").first.locator("> *").nth(i).bounding_box() for i in (0, 1))
    assert top["y"] + top["height"] <= bottom["y"]
    for title in ("nearest neighbours", "decision boundary", "through a graph"):
        assert page.locator("section", has=page.locator("h2", has_text=title)).first.locator("svg").first.is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    hidden = "elements => elements.filter(e => e.scrollWidth > e.clientWidth + 2).map(e => e.innerText)"
    assert page.locator("article").first.locator(".scroll, .statement > p").evaluate_all(hidden) == []
    for statement in page.locator("article").first.locator(".statement:has(.wide)").all():
        headings = set(statement.locator(".wide th").all_text_contents())
        assert set(statement.locator("th:visible").all_text_contents()) >= headings


def test_the_practice_page_names_slips_and_carries_errors(page, tmp_path):
    (tmp_path / "page.html").write_bytes(formats.of_problem("practice", BANK.classic("svm-table"), True))
    page.goto((tmp_path / "page.html").as_uri())

    def answer(part, text):
        page.locator("input").nth(part).fill(text)
        page.keyboard.press("Enter")
        return page.locator(".verdict").nth(part).inner_text().strip()

    assert answer(0, "3,9").startswith("Wrong The true class is compared with itself")
    assert answer(1, "<b>").startswith("I cannot read that")
    assert answer(3, "5.6") == "Follows from your earlier answer"
    assert answer(0, "２.９") == "Right"
    assert page.locator(".verdict").nth(3).inner_text().strip() == "Wrong"
    assert page.locator("#score").inner_text() == "1 of 4 right"
    for part in range(3):
        answer(part, "4")
    assert answer(3, "4") == "Wrong This follows from your earlier answer, but that left no work to do here."
    assert not page.locator(".solution").first.is_visible()


def test_the_practice_page_keeps_its_own_answers_until_a_fresh_start(page, tmp_path):
    for kind in ("svm-table", "softmax-loss"):
        (tmp_path / f"{kind}.html").write_bytes(formats.of_problem("practice", BANK.classic(kind), True))

    def state():
        verdicts = [text.strip() for text in page.locator(".verdict").all_inner_texts()]
        return page.locator("input").first.input_value(), verdicts[0], page.locator("footer output").inner_text()

    page.goto((tmp_path / "svm-table.html").as_uri())
    page.locator("input").first.fill("2.9")
    page.keyboard.press("Enter")
    page.goto((tmp_path / "softmax-loss.html").as_uri())
    assert state() == ("", "", "0 of 5 right")
    page.goto((tmp_path / "svm-table.html").as_uri())
    assert state() == ("2.9", "Right", "1 of 4 right")
    page.get_by_text("Start again").click()
    assert state() == ("", "", "0 of 4 right")
    page.get_by_text("Bring my answers back").click()
    assert state() == ("2.9", "Right", "1 of 4 right")
    page.locator("input").first.fill("7")
    assert state() == ("7", "", "0 of 4 right")
    page.reload()
    assert state() == ("7", "", "0 of 4 right")
    page.get_by_text("Start again").click()
    page.reload()
    assert state() == ("", "", "0 of 4 right")


def test_the_page_and_python_say_the_same_of_an_answer_that_is_rounded_too_short(page):
    part = Part("", (5.43,), HUNDREDTHS, [], [Slip("one", (5.4,), "A slip."), Slip("other", (5.0,), "Another.")])
    said = {"5.4": "too_short", "5,4": "too_short", "5": "too_short", "5.40": "one", "27/5": "one"}
    said |= {"-5.43": "sign_flipped", "5.5": None, "0": None}
    page.add_script_tag(content=script("reading.js", "marking.js").text)
    in_page = """([part, typed, settings]) => {
        const { slip, remark } = mark([part], 0, [readAnswer(typed, part, settings)], typed);
        return slip?.id ?? remark;
    }"""
    for typed, name in said.items():
        assert page.evaluate(in_page, [json.loads(json.dumps(marking_rules(part))), typed, page_data("", {})]) == name
        words = (remarks() | {"one": "A slip."}).get(name, "").format(rounding="2 decimal places")
        assert mark_problem([part], [typed])[0].message == words


def test_a_per_cent_sign_costs_nothing_where_a_percentage_is_asked(page):
    page.add_script_tag(content=script("reading.js", "marking.js").text)
    in_page = "([part, typed, settings]) => mark([part], 0, [readAnswer(typed, part, settings)], typed).status"
    for prompt, answer, typed, status in [
        ("What percentage is right?", 12.5, "12.5%", "right"),
        ("准确率是百分之几？", 12.5, "12.5％", "right"),
        ("What percentage is right?", 12.5, "0.125", "wrong"),
        ("If 50% are cats, what share is right?", 0.25, "25%", "right"),
        ("What share is right?", 0.25, "0.25%", "wrong"),
    ]:
        part = Part(prompt, (answer,), HUNDREDTHS, [])
        assert mark_problem([part], [typed])[0].status == status
        assert page.evaluate(in_page, [json.loads(json.dumps(marking_rules(part))), typed, page_data("", {})]) == status


def test_the_page_reads_and_marks_as_python_does(page, typed_answers):
    page.add_script_tag(content=script("reading.js", "marking.js").text)
    read = """([cases, settings]) => cases.map(([text, digits, count]) => {
        try { return readAnswer(text, {count, precision: {digits}}, settings); }
        catch (error) { if (error instanceof Unreadable) return null; throw error; }
    })"""
    settings = {"symbols": answers.SYMBOLS, "maxLength": answers.MAX_LENGTH}
    for case, values in zip(typed_answers, page.evaluate(read, [typed_answers, settings]), strict=True):
        assert values == (case[3] and pytest.approx(case[3], rel=1e-6)), case

    attempts, expected, rng = [], [], Random(0)
    for kind, seed in product(KINDS, range(24)):
        parts, given = BANK.generate(kind, str(seed // 12), "hard", choices=seed % 2 == 1).parts, {}
        filler = (None, None, None, 0.0, 1.0, 7.0)[seed // 2 % 6]
        for label, part in zip("abcdefgh", parts, strict=False):  # A slip or a filler, carried where it can be.
            slip = rng.choice([part, *part.slips][-3:])
            own = getattr(slip, "values", part.answer) if filler is None else (filler,) * len(part.answer)
            values = (part.follows and follow(part, given)) or own
            if part.options:
                given[label] = (part.options[max(part.place(values), 0)].value,)
            else:
                given[label] = tuple(round(value, 9) for value in values)
        typed = [
            part.letter(values) if part.options else "; ".join(f"{value:.9f}" for value in values)
            for part, values in zip(parts, given.values(), strict=True)
        ]
        attempts.append([[marking_rules(part) for part in parts], list(given.values())])
        expected.append([mark.status for mark in mark_problem(parts, typed)])
    mark = "json => JSON.parse(json).map(([parts, given]) => parts.map((_, i) => mark(parts, i, given).status))"
    assert page.evaluate(mark, json.dumps(attempts)) == expected
    assert sum(statuses.count("carried") for statuses in expected) > 150
