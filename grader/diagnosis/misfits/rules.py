"""Lists the wordings. The first that matches the exception's text, and finds its operands, explains the crash."""

import re
from collections.abc import Callable
from typing import NamedTuple

from grader.diagnosis.misfits import calls, indices, kinds, names, shapes
from grader.diagnosis.misfits.crash import Crash, Misfit
from grader.language import _


class Rule(NamedTuple):
    pattern: str
    wording: Callable[[Crash], Misfit | None]
    heading: str  # This names the fault for an instructor.
    is_plain: bool = False  # The wording knows the line, so a search by edits would add nothing.


def explain(crash: Crash) -> tuple[Rule, Misfit] | None:
    for rule in _rules():
        if re.search(rule.pattern, crash.message) and (misfit := rule.wording(crash)):
            return rule, misfit
    return None


def _rules() -> list[Rule]:
    whole = r"integer|Cannot cast (array data|scalar) from"
    return [
        Rule(r"^UnboundLocalError|free variable", names.unbound, _("A variable is read before it is set"), True),
        Rule(r"^NameError", names.undefined, _("A misspelt or undefined name"), True),
        Rule(r"^(Type|Attribute|Axis|Value)Error", kinds.none, _("None is used as a value")),
        Rule(r"^(Type|Attribute)Error", kinds.uncalled, _("A function is named but not called")),
        Rule(r"^AttributeError", names.attribute, _("An attribute or a method that is not there"), True),
        Rule(r"not callable", calls.not_callable, _("Something that is no function is called"), True),
        Rule(r"^(Type|Value)Error", calls.misread_argument, _("NumPy reads a second argument as an option"), True),
        Rule(
            r"keyword argument|positional argument|takes .* argument|missing .*argument",
            calls.signature,
            _("A call with the wrong arguments"),
            True,
        ),
        Rule(r"truth value|Boolean value of", kinds.truth, _("A whole array is used as one truth value"), True),
        Rule(r"unpack", kinds.unpacking, _("Values are unpacked into the wrong number of names")),
        Rule(r"Cannot cast ufunc", kinds.casting, _("An integer array is updated in place with floats")),
        Rule(
            whole + "|negative dimensions",
            calls.not_a_length,
            _("A shape or a length is given in the wrong form"),
            True,
        ),
        Rule(whole, indices.list_as_array, _("A list is indexed as if it were an array"), True),
        Rule(whole, indices.not_whole, _("A float is used as an index or a count")),
        Rule(
            r"broadcast|with a sequence|to Python scalars|a real number, not '(list|tuple)",
            shapes.store,
            _("A value does not fit where it is stored"),
        ),
        Rule(r"broadcast|must match the size of tensor", shapes.broadcast, _("Shapes that do not broadcast")),
        Rule(r"matmul:|not aligned|cannot be multiplied", shapes.product, _("Shapes that do not fit a matrix product")),
        Rule(r"all (the )?input array", shapes.joining, _("Arrays that cannot be joined")),
        Rule(r"cannot reshape|is invalid for input of size", shapes.reshaping, _("A reshape to the wrong size")),
        Rule(r"for array of dimension", shapes.missing_axis, _("An axis that the array does not have")),
        Rule(
            r"to (a )?Python scalar|__round__",
            shapes.several_for_one,
            _("An array is given where one number is needed"),
        ),
        Rule(r"too deep|must be 1-d", shapes.too_many_axes, _("A table is given where one row is needed")),
        Rule(r"inhomogeneous", shapes.ragged, _("Rows of unequal length are made into an array")),
        Rule(r"out of (bounds|range)", indices.out_of_range, _("An index is out of range")),
        Rule(r"boolean index", indices.mask, _("A mask of the wrong shape")),
        Rule(
            r"does not support item|must be a mutable", kinds.unchangeable, _("A tuple or a range is changed in place")
        ),
        Rule(
            r"too many indices|to scalar variable|not subscriptable|item assignment",
            indices.too_many,
            _("More indices than axes"),
        ),
        Rule(r"^KeyError", indices.missing_key, _("A key that the dict does not have"), True),
        Rule(r"not iterable|has no len|unsized|over a 0-d", kinds.no_items, _("A single number is used as a sequence")),
        Rule(r"unhashable", kinds.unhashable, _("An array or a list is used as a key")),
        Rule(r"^ZeroDivisionError", kinds.zero, _("A division by zero")),
        Rule(r"empty|zero-size|at least one array", kinds.empty, _("An empty array or list")),
        Rule(
            r"larger sample|larger than population", calls.too_large_a_sample, _("A sample larger than the data"), True
        ),
        Rule(
            r"math (domain|range)|expected a (positive|nonneg)",
            calls.outside_domain,
            _("A number is out of range for `math`"),
        ),
        Rule(r"equal division", calls.unequal_split, _("Parts of unequal length are not allowed for"), True),
        Rule(r"not supported between", kinds.unordered, _("Items that have no order are compared"), True),
        Rule(r"^TypeError", kinds.operator, _("An operator is applied to the wrong kind of value")),
        Rule(
            r"^(Type|Value|Index|Runtime|LinAlg)Error",
            calls.any_operands,
            _("A function or an operator is given values that it cannot take"),
        ),
    ]
