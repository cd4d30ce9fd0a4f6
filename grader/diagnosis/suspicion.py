"""Ranks the statements of a trace by how likely each is to be at fault.

Each sign that a statement shows has a weight, and the sums are log odds. The weights come from a fit to answers whose
faulty lines are labelled (`python -m benchmarks.suspicion`). Those of rare signs are set by hand.
"""

from __future__ import annotations

import ast
import functools
import math
import re
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from grader.diagnosis.facts.finders import facts_of
from grader.diagnosis.matching import Matching
from grader.diagnosis.trace import Step
from grader.language import _
from grader.submissions.program import computes

WEIGHTS = {
    "has a fact": 2.7,
    "is where a substitution first mends": 2.2,
    "raises": 2.0,
    "has an unusual operation that the mistake mentions": 1.6,
    "sizes a part of the wrong shape": 1.5,
    "is mentioned by the mistake": 1.2,
    "departs": 1.1,
    "draws at random": 1.0,
    "sets a count that no solution has": 1.0,
    "makes the part from right values": 1.0,
    "feeds the substitution": 1.0,
    "feeds the departure": 0.9,
    "computes": 0.9,
    "runs only on failure": 0.9,
    "makes the part of a known mistake": 0.9,
    "sets a constant": 0.8,
    "feeds the crash": 0.6,
    "is in a loop": 0.5,
    "decides": 0.5,
    "has an operation that no solution has": 0.4,
    "has a number that no solution has": 0.4,
    "leads to the wrong part": 0.4,
    "heads a block": -0.7,
    "hands over": -0.7,
    "leads to a right part": -1.5,
    "makes a blank": -1.5,
    "is cleared": -1.6,
    "belongs to another exercise": -3.0,
}
_FEW_LINES = 3  # A word that more lines than this have singles out none of them.
_BLANKS = {"zeros", "zeros_like", "empty"}
_DRAWS = {"random", "choice", "permutation", "shuffle", "integers", "normal", "standard_normal", "uniform"}
_RARE_SYNTAX = {ast.Mod: "%", ast.FloorDiv: "//", ast.In: "in", ast.NotIn: "in", ast.Delete: "del", ast.Break: "break"}


class Ranked(NamedTuple):
    step: Step
    chance: float
    signs: Mapping[str, Any]  # Each has what shows it.


def ranked(
    matching: Matching, parts: Collection[str], message: str = "", put_right: Step | None = None
) -> list[Ranked]:
    """Ranks them for those wrong parts of the result.

    The `message` is that of the known mistake which spoils them, and `put_right` is where a substitution mends them.
    """
    matching = matching.knowing_wrong(put_right.node) if put_right else matching
    signs = signs_of(matching, parts, message, put_right)
    odds = {statement: math.exp(sum(WEIGHTS[sign] for sign in its)) for statement, its in signs.items()}
    total, order = sum(odds.values()), sorted(odds, key=odds.__getitem__, reverse=True)
    return [Ranked(matching.flow.runs[one][-1], odds[one] / total, signs[one]) for one in order]


def seen(signs: Mapping[str, Any]) -> str:
    """Says what speaks against a line at which no value was seen to go wrong. Without that it is a mere guess."""
    if "has a fact" in signs:
        return str(signs["has a fact"])
    if words := signs.get("is mentioned by the mistake"):
        return _("this line uses `{word}`").format(word=max(sorted(words), key=len))
    reasons = {
        "runs only on failure": _("few of the cases that pass run this line"),
        "draws at random": _("a random draw is made here"),
        "makes the part from right values": _("the wrong part is finished here"),
        "makes the part of a known mistake": _("the wrong part is finished here"),
    }
    return next((reason for sign, reason in reasons.items() if sign in signs), "")


def link(matching: Matching, first: Step, other: Step) -> str:
    """Says how another line bears on the first, if it does so directly."""
    if other.node in matching.flow.guards(first.node):
        return _("this decides whether that line runs")
    if hasattr(other.node, "body"):
        return ""
    if _feeds(matching, other, first):
        return _("the value comes from here")
    return _("the value goes on to here") if _feeds(matching, first, other) else ""


def _feeds(matching: Matching, source: Step, reader: Step) -> bool:
    """A line that sets one entry of a dict gives nothing to a line that uses only the others, or hands the dict on."""
    sets_only_entries = source.stored and all("[" in name for name in source.stored)
    if sets_only_entries and reader.entries_read.isdisjoint(source.stored):
        return False
    return source.node in matching.flow.sources(reader.node)


def signs_of(
    matching: Matching, parts: Collection[str], message: str, put_right: Step | None
) -> dict[ast.stmt, dict[str, Any]]:
    flow, trace, is_random = matching.flow, matching.trace, bool(matching.exercise.observe)
    path, crash = matching.path_to(parts), trace.crash
    departed = [one.step.node for one in matching.departures(parts)[:1]]
    sources = {source for one in departed for source in flow.sources(one) - {one}}
    makers = [] if crash or is_random else matching.makers_of(parts)
    right_parts = () if is_random else trace.answer.parts.keys() - trace.answer.flaws.keys()
    feed_right_parts = flow.upstream(maker for part in right_parts for maker in matching.makers_of([part]))
    is_misshapen = any(trace.answer.flaws.get(part) == "shape" for part in parts)
    blanks = [one for one in path if is_misshapen and _operations(one) & _BLANKS]
    sizing = flow.upstream(blanks)
    # Right code has these two kinds of fact too often.
    facts = {fact.step.node: fact.words for fact in facts_of(trace) if fact.kind not in ("overwritten", "never_reset")}
    usual = {"0", "1"}.union(*map(_operations, matching.solution.statements))
    mentioned = set(re.findall(r"\w{3,}|%|//|(?<=`)\w+", message))
    uses = Counter(word for one, steps in flow.runs.items() for word in _operations(one) | steps[0].read)
    mentioned = {word for word in mentioned if uses[word] <= _FEW_LINES} - set(parts)

    def signs(statement: ast.stmt, step: Step) -> dict[str, object]:
        operations = _operations(statement)
        unusual = operations - usual if matching.solution.statements else set()
        is_cleared = statement in matching.cleared and not is_random and statement not in makers and not step.failed
        return {
            "leads to the wrong part": statement in path,
            "leads to a right part": statement in feed_right_parts,
            "is cleared": is_cleared,
            "departs": statement in departed and not crash,
            "feeds the departure": statement in sources,
            "makes the part of a known mistake": message and statement in makers,
            "is where a substitution first mends": put_right and statement is put_right.node,
            "feeds the substitution": put_right and statement in flow.sources(put_right.node),
            "makes the part from right values": statement in makers and departed in ([], [statement]),
            "raises": crash and statement is crash.node,
            "feeds the crash": crash and 0 < path.get(statement, 0) <= 2,
            "runs only on failure": (step.path, step.line) in matching.lines_of_failure,
            "has a fact": facts.get(statement),
            "computes": _computes(statement),
            "belongs to another exercise": matching.is_lent(statement),
            "hands over": matching.only_hands_over(statement, parts),
            "makes a blank": operations & _BLANKS and not is_misshapen,
            "sets a constant": isinstance(statement, ast.Assign) and not step.read and operations - {"0"},
            "sets a count that no solution has": statement in path
            and any(one.counts and one.counts not in matching.solution.counts for one in matching.outputs[statement]),
            "sizes a part of the wrong shape": statement in sizing,
            "decides": isinstance(statement, ast.If | ast.While) and statement in path,
            "heads a block": hasattr(statement, "body"),
            "is in a loop": step.rounds,
            "draws at random": is_random
            and message
            and operations & _DRAWS
            and not any("." in name for name in step.bound),
            "has an operation that no solution has": unusual,
            "has a number that no solution has": any(word[:1].isdigit() for word in unusual),
            "is mentioned by the mistake": mentioned & (operations | step.read),
            "has an unusual operation that the mistake mentions": mentioned & unusual,
        }

    return {
        statement: {sign: shown for sign, shown in signs(statement, steps[0]).items() if shown}
        for statement, steps in flow.runs.items()
        if steps[0] is not steps[0].call
    }


def _nodes(statement: ast.stmt) -> list[ast.AST]:
    """Of a block, only the header counts."""
    parts = [one for one in ast.iter_child_nodes(statement) if not isinstance(one, ast.stmt | ast.arguments)]
    return [statement, *(node for part in parts for node in ast.walk(part))]


@functools.lru_cache(maxsize=1024)
def _operations(statement: ast.stmt) -> frozenset[str]:
    """These are the words of a statement that do not depend on what its variables are called."""
    words = set()
    for node in _nodes(statement):
        match node:
            case ast.Attribute(ast.Name("self")):
                pass
            case ast.Attribute(_, name) | ast.Call(ast.Name(name)):
                words.add(name)
            case ast.Constant(int() | float() | str() as value) if not isinstance(value, bool):
                words.add(str(value).removesuffix(".0"))
            case _ if type(node) in _RARE_SYNTAX:
                words.add(_RARE_SYNTAX[type(node)])
    return frozenset(words)


def _computes(statement: ast.stmt) -> bool:
    nodes = [] if isinstance(statement, ast.For) else _nodes(statement)
    picks = [node.value for node in nodes if isinstance(node, ast.Subscript)]
    return any(map(computes, nodes)) or any(getattr(array, "attr", "") != "shape" for array in picks)
