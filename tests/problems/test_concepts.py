import re
from collections import Counter
from random import Random

import pytest

from grader.catalog.selection import built_in
from grader.problems.formats.plain import to_plain
from grader.problems.loading import load_bank

BANK = load_bank("basics")
QUESTIONS = list(BANK.questions.values())
QUESTIONS_OF = {course: load_bank(course).questions_for("concept") for course in ("basics", "networks")}
HEDGES = {"may", "can", "some", "tends", "often", "usually", "might"}
ABSOLUTES = {"all", "always", "never", "none", "must", "only", "certain", "exactly", "every", "no"}


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def likeness(option, options):
    return sum(len(words(option) & words(other)) / len(words(option) | words(other)) for other in options)


# What a student who knows nothing might go by. Each scores an option, given all of them and the question.
CUES = {
    "length": lambda option, options, ask: len(option),
    "middling length": lambda option, options, ask: -abs(4 * len(option) - sum(map(len, options))),
    "number of words": lambda option, options, ask: len(option.split()),
    "clauses": lambda option, options, ask: len(re.findall("[,:]", option)),
    "caution": lambda option, options, ask: len(words(option) & HEDGES) - len(words(option) & ABSOLUTES),
    "no change": lambda option, options, ask: len(words(option) & {"same", "stay", "stays", "still", "equal"}),
    "words of the question": lambda option, options, ask: len(words(option) & words(ask)),
    "words of the other options": lambda option, options, ask: likeness(option, options),
}


@pytest.mark.parametrize(("course", "fewest"), [("basics", 5), ("networks", 8)])
def test_the_bank_covers_every_chapter(course, fewest):
    assert [topic.name for topic in load_bank(course).topics if len(topic.questions) >= fewest] == [
        chapter.topic_name for chapter in built_in(course).chapters
    ]


def test_the_bank_is_large_and_no_two_questions_share_an_id():
    assert sum(len(topic.questions) for topic in BANK.every_topic) == len(QUESTIONS) >= 140


def test_each_question_has_four_options_with_reasons_that_any_format_can_show():
    for question in QUESTIONS:
        texts, reasons = zip(question.right, *question.wrong, strict=True)
        assert len(set(texts)) == 4 and all(reasons), question.id
        for text in (question.ask, *texts, *reasons):
            assert text.count("$") % 2 == 0 and not re.search(r"[\\{}$]", to_plain(text)), text


@pytest.mark.parametrize(("course", "limit"), [("basics", 0.32), ("networks", 0.37)])
@pytest.mark.parametrize("choose", [max, min])
@pytest.mark.parametrize("cue", CUES)
def test_length_and_wording_do_not_give_the_answer_away(cue, choose, course, limit):
    score, questions = 0, QUESTIONS_OF[course]
    for question in questions:
        options = [to_plain(text) for text, _reason in (question.right, *question.wrong)]
        marks = [CUES[cue](option, options, to_plain(question.ask)) for option in options]
        score += (marks[0] == choose(marks)) / marks.count(choose(marks))
    assert score / len(questions) < limit  # chance is 0.25, with a standard deviation of 0.04, or 0.07


def test_position_does_not_give_the_answer_away():
    rng = Random(0)
    parts = [question.pose(rng).parts[0] for question in QUESTIONS * 16]
    letters = Counter(part.letter(part.answer) for part in parts)
    assert all(0.22 < letters[letter] / len(parts) < 0.28 for letter in "ABCD")


def test_shuffling_keeps_each_option_with_its_reason():
    for question in QUESTIONS:
        (part,) = question.pose(Random(question.id)).parts
        assert [part.options[int(part.answer[0])].text, *part.steps] == question.right
        assert sorted([part.options[int(s.values[0])].text, s.message] for s in part.slips) == sorted(question.wrong)
