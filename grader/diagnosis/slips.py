"""Puts into words what kind of slip an edit has mended. The words quote the student's code, and never the edit."""

from __future__ import annotations

from grader.language import _
from grader.mutations.changes import Kind

_WIDTH = 48


def describe(kind: Kind, code: str = "...") -> str:
    code = " ".join(code.split())
    return _templates()[kind].format(code=code if len(code) <= _WIDTH else code[: _WIDTH - 3] + "...")


def _templates() -> dict[str, str]:
    return {
        "sign": _("There is a wrong sign in `{code}`."),
        "operator": _("`{code}` uses the wrong arithmetic operator."),
        "division": _("`{code}` rounds its quotient down, and so loses the remainder."),
        "product": _("`{code}` mixes up the matrix product with the product entry by entry."),
        "comparison": _("`{code}` makes the wrong comparison."),
        "boundary": _("`{code}` decides wrongly when its two sides are equal."),
        "condition": _("The condition `{code}` lets the wrong cases through."),
        "order": _("The parts of `{code}` are in the wrong order."),
        "bracket": _("`{code}` does its steps in the wrong order. Look at what each bracket or call takes in."),
        "constant": _("The number `{code}` is not the one that is needed here."),
        "fixed_number": _("The number `{code}` is fixed, where the value should come from the input."),
        "start": _("`{code}` starts at a value that a real candidate may fail to beat."),
        "off_by_one": _("`{code}` is off by 1."),
        "extra_term": _("`{code}` is a term or a factor too many."),
        "extra_call": _("`{code}` is a step too many: the value that it is given must not go through it here."),
        "extra_argument": _("The argument `{code}` makes this call do something other than what is needed."),
        "extra_statement": _("`{code}` spoils what the other lines work out, and does not belong here."),
        "function": _("`{code}` is the wrong function for this step."),
        "variable": _("`{code}` is the wrong variable here: the value that is needed is in another one."),
        "target": _("The value is stored in `{code}`, but it is another variable that needs it."),
        "axis": _("`{code}` works along the wrong axis."),
        "axes": _("`{code}` are not the axes that are needed here."),
        "axes_order": _("`{code}` puts the axes in the wrong order."),
        "key": _("The string {code} is not the one that is needed here."),
        "unpacking": _("The names in `{code}` are in another order than the values that they are given."),
        "missing_axis": _("`{code}` names no axis, and so does not work along the one that is needed."),
        "broadcast": _("`{code}` has a shape that lines its entries up with the wrong axis of what it meets."),
        "transposed": _("`{code}` has its rows and its columns the wrong way round."),
        "reshaped": _("`{code}` only regroups the numbers in reading order. It does not swap rows with columns."),
        "length": _("`{code}` is the length of something other than the axis that is needed."),
        "index": _("`{code}` picks the wrong entries."),
        "missing_index": _("`{code}` stands for the whole array, where only this round's part of it is meant."),
        "missing_lookup": _("`{code}` is a position, where the value at that position is needed."),
        "range": _("`{code}` starts or ends in the wrong place, so the loop has the wrong rounds."),
        "direction": _("The loop goes through `{code}` in the wrong direction."),
        "jump": _("`{code}` mixes up leaving the loop with going on to its next round."),
        "missing_term": _("`{code}` leaves out a term."),
        "missing_factor": _("`{code}` leaves out a factor."),
        "missing_division": _("`{code}` is never divided by a number that it has to be divided by."),
        "missing_square": _("`{code}` is never squared."),
        "missing_sqrt": _("The square root of `{code}` is never taken."),
        "missing_abs": _("`{code}` keeps its sign, where only its size should count."),
        "missing_clip": _("`{code}` can be negative, and nothing stops it at zero."),
        "missing_sum": _("The entries of `{code}` are never added up."),
        "missing_mean": _("The entries of `{code}` are never averaged."),
        "missing_log": _("The logarithm of `{code}` is never taken."),
        "missing_exp": _("The exponential of `{code}` is never taken."),
        "number_type": _("`{code}` holds whole numbers or truth values, and cannot hold what is done to it later."),
        "overwrites": _("This replaces `{code}`, and so loses what had been gathered in it."),
        "accumulates": _("This builds on the old value of `{code}`, which should play no part."),
        "in_place": _("`{code}` works in place, so it keeps the array's type and alters all that shares the array."),
        "shared": _("`{code}` is not copied, so a later change of either one alters both."),
        "repeated": _("`{code}` repeats one and the same item, so a change to one of them shows in all."),
        "discarded": _("The result of `{code}` is worked out and then thrown away."),
        "too_early": _("This line runs too early: `{code}` has to come before it."),
        "inside": _("This line is inside `{code}`, but belongs outside it."),
        "outside": _("This line is outside `{code}`, but belongs inside it."),
    }
