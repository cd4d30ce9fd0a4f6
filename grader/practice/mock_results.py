"""Marks a mock exam, and shows the mark, the worked solutions and the chapters to revise."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.language import _
from grader.practice.mock_paper import MockPaper, MockProblem
from grader.practice.quiz_console import QuizConsole
from grader.practice.reviews import Position, QuizAttempt
from grader.problems.formats import terminal
from grader.problems.marking import MarkedAnswer, mark_problem
from grader.reports.console import grid, text


class MarkedProblem(NamedTuple):
    asked: MockProblem
    marks: list[MarkedAnswer]
    is_reached: bool  # One that the student never came to shows no weakness, and so is not scheduled.

    @property
    def score(self) -> int:
        return sum(mark.points for mark in self.marks)

    @property
    def attempts(self) -> list[QuizAttempt]:
        return [
            QuizAttempt(self.asked.item, self.asked.seed, label, mark.typed, mark.status, mark.slip)
            for (label, _part), mark in zip(self.asked.problem.labelled, self.marks, strict=True)
        ]


def marked(paper: MockPaper, answers: Mapping[Position, str]) -> list[MarkedProblem]:
    results = []
    for index, asked in enumerate(paper.problems):
        parts = asked.problem.parts
        marks = mark_problem(parts, [answers.get((index, part), "") for part in range(len(parts))])
        # Every answer could be read when it was typed, and no spreadsheet has damaged it, so none needs a review.
        marks = [replace(mark, status="wrong", message="") if mark.status == "review" else mark for mark in marks]
        results.append(MarkedProblem(asked, marks, (index, 0) in answers))
    return results


def print_results(results: Sequence[MarkedProblem], paper: MockPaper, time_taken: str, screen: QuizConsole) -> None:
    """The mark comes again after the solutions, which scroll it away."""
    score, max_score = sum(result.score for result in results), len(paper.positions)
    words = _("Your mark: {score} of {max_score} ({share:.0%}). Time: {time}.")
    mark = words.format(score=score, max_score=max_score, share=score / max_score, time=time_taken)
    screen.say("\n" + mark, "bold")
    for number, result in enumerate(results, start=1):
        _print_solved(result, f"{number}/{len(results)}  ", screen)
    screen.say()
    screen.console.rule(style="dim")
    screen.say(mark, "bold")
    _print_chapters_to_revise(results, paper.titles, screen)


def print_answer(typed: str, screen: QuizConsole) -> None:
    if typed:
        screen.say("    " + _("You answered: {answer}").format(answer=typed))


def _print_solved(result: MarkedProblem, lead: str, screen: QuizConsole) -> None:
    problem, console = result.asked.problem, screen.console
    console.print()
    console.rule(style="dim")
    terminal.print_statement(problem, console, lead)
    for (label, part), mark in zip(problem.labelled, result.marks, strict=True):
        terminal.print_question(label if len(problem.parts) > 1 else "", part, console)
        print_answer(mark.typed, screen)
        terminal.print_mark(mark, console)
        terminal.print_solution(part, console)


def _print_chapters_to_revise(results: Sequence[MarkedProblem], titles: Mapping[str, str], screen: QuizConsole) -> None:
    points, lost = Counter[str](), Counter[str]()
    for result in results:
        points[result.asked.problem.topic] += len(result.marks)
        lost[result.asked.problem.topic] += len(result.marks) - result.score
    topics = [topic for topic, count in lost.most_common() if count]
    if not topics:
        screen.say(_("You lost no point, so there is no chapter to revise."), "green")
        return
    screen.say("\n" + _("Chapters to revise, with most points lost first"), "bold")
    rows = [
        (
            text("  " + topic),
            text(f"{points[topic] - lost[topic]}/{points[topic]}"),
            text(titles.get(topic, ""), "dim"),
        )
        for topic in topics
    ]
    screen.console.print(grid(*rows))
    screen.say("\n" + _("`grade quiz {topic}` practises one of them.").format(topic=topics[0]))
    if screen.reviews and any(result.is_reached and result.score < len(result.marks) for result in results):
        screen.say(_("`grade quiz --missed` asks what you got wrong again, with new numbers."))
