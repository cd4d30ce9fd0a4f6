"""Reads code, without running it, into a graph of what each value is computed from.

A variable is replaced by what it holds, and a helper by its body. So names, comments, layout, the order of independent
statements, printing and unused code leave no trace in the graph.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from grader.submissions.program import is_stub
from grader.submissions.statements import ParsedFile, TopLevel, root_name

_MAX_STEPS = 20_000  # Helpers that call helpers could otherwise multiply without end.
_COMMUTATIVE = {"Add", "Mult", "And", "Or", "Eq", "NotEq", "BitAnd", "BitOr", "maximum", "minimum", "max", "min"}
_CHANGES_IN_PLACE = {"append", "extend", "insert", "add", "update", "setdefault", "pop", "remove", "sort", "reverse"}
_CHANGES_IN_PLACE |= {"fill", "at", "put", "put_along_axis", "fill_diagonal", "copyto", "shuffle", "heappush", "fit"}
_SYNONYMS = {"dot": "MatMult", "matmul": "MatMult", "multiply": "Mult", "subtract": "Sub", "divide": "Div"}
_SYNONYMS |= {"power": "Pow", "absolute": "abs", "fabs": "abs", "amax": "max", "amin": "min", "transpose": "T"}
_SYNONYMS |= {"xrange": "range", "asarray": "array", "Lt": "Gt", "LtE": "GtE"}

Place = tuple[ParsedFile, int]
"""This is a line of a file, counted through all of its cells."""


@dataclass(eq=False, slots=True)
class Value:
    label: str
    inputs: Sequence[tuple[str, Value]]  # Each comes with its role, such as its position among the arguments.
    place: Place
    spelling: str = ""  # This tells apart the ways to write one thing, such as `np.sum(x)` and `x.sum()`.
    is_named: bool = False
    function: ast.FunctionDef | ast.Lambda | None = None


Variables = dict[str, Value]


class TooComplex(Exception):
    pass


class Flow:
    """Reads one answer. Each method may raise TooComplex or RecursionError."""

    def __init__(
        self, file: ParsedFile, find_module: Callable[[str], ParsedFile | None], opaque: Collection[str]
    ) -> None:
        """The names in `opaque` are given, or are exercises of their own, so they are not followed."""
        self._read: dict[ast.stmt, ParsedFile] = {}
        self._find_module, self._opaque = find_module, opaque
        self._place: Place = (file, 1)
        self._variables: Variables = {}
        self._globals: dict[tuple[ParsedFile, str], Value] = {}
        self._methods: Variables = {}
        self._exits: list[Value] = []
        self._conditions: list[Value] = []
        self._open: list[ast.AST] = []
        self._steps = 0

    @property
    def lines(self) -> list[Place]:
        """These are the lines of the answer and of its helpers, once it has been read."""
        return list(dict.fromkeys((file, line) for node, file in self._read.items() for line in _lines_of(node)))

    def of_function(self, target: str) -> list[Value]:
        """Returns what a function, or Class.method, gives back or stores in its arguments."""
        name, _dot, method = target.partition(".")
        found = self._variables.get(name) or self._global(name)
        callees = [self._methods.get(method)] if method else [found] if found.function else self._methods.values()
        results = []
        for callee in list(callees):
            if callee and callee.function:
                arguments = [self._value(f"parameter {n}") for n in range(len(_parameters(callee.function)))]
                result, changed = self._enter(callee, arguments, {})
                results += [result, *changed.values()]
        return results

    def of_lines(self, lines: Sequence[range], wanted: Collection[str]) -> list[Value]:
        """Returns what the statements there leave in the wanted names, and what the wanted functions give back."""
        file = self._place[0]
        statements = [one.node for one in file.statements if any(one.line in span for span in lines)]
        self._read |= dict.fromkeys(statements, file)
        self._block(statements)
        results = []
        for name in sorted(set(wanted) & self._variables.keys()):
            value = self._variables[name]
            results += self.of_function(name) if value.function or value.label == "class" else [value]
        return results

    def _spend(self, steps: int = 1) -> None:
        self._steps += steps
        if self._steps > _MAX_STEPS:
            raise TooComplex

    def _copy_of(self, variables: Variables) -> Variables:
        self._spend(len(variables) // 20)
        return dict(variables)

    def _value(self, label: str, *inputs: Value, spelling: str = "", named: Variables | None = None) -> Value:
        written, label = label, _SYNONYMS.get(label, label)
        if label in _COMMUTATIVE and not named:
            roles = [("", value) for value in sorted(inputs, key=lambda value: value.label)]
        else:
            ordered = inputs[::-1] if written in ("Lt", "LtE") else inputs
            roles = [
                *((str(position), value) for position, value in enumerate(ordered)),
                *sorted((named or {}).items()),
            ]
        return Value(label, roles, self._place, spelling and f"{spelling} {written}")

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self._spend()
            self._place = (self._place[0], statement.lineno)
            self._statement(statement)
            if isinstance(statement, ast.Return):
                break

    def _statement(self, statement: ast.stmt) -> None:
        match statement:
            case ast.Assign(targets, source):
                value = self._expression(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self._assign(target, self._expression(source))
            case ast.AugAssign(target, operator, source):
                operands = self._expression(target), self._expression(source)
                self._assign(target, self._value(type(operator).__name__, *operands, spelling="in place"))
            case ast.Return(ast.expr() as source):
                self._exits.append(self._value("return", self._expression(source), *self._conditions[-1:]))
            case ast.Continue() | ast.Break():
                self._exits.append(self._value(type(statement).__name__, *self._conditions[-1:]))
            case ast.If(ast.Constant(is_true), body, orelse):
                self._block(body if is_true else orelse)
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                self._branch(type(statement).__name__, self._expression(test), body, orelse)
            case ast.For(target, source, body, orelse):
                items = self._expression(source)
                self._assign(target, self._value("each", items))
                self._branch("For", items, body, orelse)
            case ast.With(body=body) | ast.Try(body=body):
                self._block(body)
            case ast.FunctionDef(name):
                self._variables[name] = Value("function", (), self._place, function=statement)
            case ast.ClassDef(name, body=body):
                self._spend(len(body))
                methods = [part for part in body if isinstance(part, ast.FunctionDef)]
                self._methods |= {one.name: Value("function", (), self._place, function=one) for one in methods}
                self._variables[name] = self._value("class")
            case ast.Import(aliases) | ast.ImportFrom(names=aliases):
                self._spend(len(aliases))
                for alias in aliases:
                    self._variables[alias.asname or alias.name.partition(".")[0]] = self._import(statement, alias)
            case ast.Expr(ast.Call(callee, arguments) as call):
                value = self._expression(call)
                if isinstance(callee, ast.Attribute) and callee.attr in _CHANGES_IN_PLACE:
                    is_library = self._name(root_name(callee)).label == "module"
                    self._variables[root_name(arguments[0] if is_library and arguments else callee)] = value

    def _branch(self, kind: str, condition: Value, body: Sequence[ast.stmt], orelse: Sequence[ast.stmt]) -> None:
        before, place, outcomes = self._variables, self._place, []
        self._conditions.append(condition)
        for block in (body, orelse):
            self._variables = self._copy_of(before)
            self._block(block)
            outcomes.append({name: value for name, value in self._variables.items() if value is not before.get(name)})
        self._conditions.pop()
        self._variables, self._place = before, place
        for name in outcomes[0] | outcomes[1]:
            before[name] = self._value(kind, condition, *(outcome[name] for outcome in outcomes if name in outcome))

    def _assign(self, target: ast.expr, value: Value) -> None:
        self._spend()
        match target:
            case ast.Name(name):
                self._variables[name], value.is_named = value, True
            case ast.Tuple(targets) | ast.List(targets):
                for position, part in enumerate(targets):
                    is_listed = value.label == "Tuple" and len(value.inputs) == len(targets)
                    item = value.inputs[position][1] if is_listed else self._item(value, self._value(str(position)))
                    self._assign(part, item)
            case ast.Attribute(ast.Name(name), attribute):
                self._variables[f"{name}.{attribute}"] = value
            case ast.Subscript(owner, index):
                self._assign(owner, self._value("store", self._expression(owner), self._expression(index), value))

    def _expression(self, node: ast.AST) -> Value:
        self._spend()
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(float() as number) if number.is_integer():
                return self._value(f"{number:.0f}", spelling="float")
            case ast.Constant(constant):
                return self._value(_constant_label(constant))
            case ast.BinOp(left, operator, right) | ast.Compare(left, [operator], [right]):
                operands = self._expression(left), self._expression(right)
                return self._value(type(operator).__name__, *operands, spelling="operator")
            case ast.Subscript(owner, ast.Tuple([index, ast.Slice(None, None, None)])) if type(index) is ast.Name:
                return self._value("item", self._expression(owner), self._expression(index), spelling="row")
            case ast.Subscript(owner, index):
                return self._item(self._expression(owner), self._expression(index))
            case ast.Attribute(ast.Name(name), attribute) if f"{name}.{attribute}" in self._variables:
                return self._variables[f"{name}.{attribute}"]
            case ast.Attribute(_, "newaxis"):
                return self._value("None", spelling="newaxis")
            case ast.Attribute(owner, attribute):
                return self._attribute(self._expression(owner), attribute)
            case ast.Call():
                return self._call(node)
            case ast.Lambda():
                return Value("function", (), self._place, function=node)
            case ast.NamedExpr(target, source):
                self._assign(target, value := self._expression(source))
                return value
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp() | ast.DictComp():
                return self._comprehension(node)
            case ast.Slice(lower, upper, step):
                bounds = {role: one for role, one in (("from", lower), ("to", upper), ("step", step)) if one}
                return self._value("Slice", named={role: self._expression(one) for role, one in bounds.items()})
        parts = [self._expression(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        return self._value(type(getattr(node, "op", node)).__name__, *parts)

    def _comprehension(self, node: ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp) -> Value:
        outer, self._variables, parts = self._variables, self._copy_of(self._variables), []
        for loop in node.generators:
            parts.append(self._expression(loop.iter))
            self._assign(loop.target, self._value("each", parts[-1]))
            parts += map(self._expression, loop.ifs)
        made = [self._expression(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
        self._variables = outer
        return self._value("comprehension", *made, *parts)

    def _item(self, owner: Value, index: Value) -> Value:
        if owner.label == "shape" and owner.inputs:
            return self._value(f"size {index.label}", owner.inputs[0][1], spelling="shape")
        return self._value("item", owner, index, spelling="item")

    def _attribute(self, owner: Value, name: str) -> Value:
        if owner.label == "module":
            return self._from_module(owner.spelling, name)
        return self._value(name, owner)

    def _call(self, call: ast.Call) -> Value:
        arguments = [self._expression(argument) for argument in call.args]
        named = {f"{keyword.arg}=": self._expression(keyword.value) for keyword in call.keywords}
        passed: list[ast.expr] = call.args
        if not isinstance(call.func, ast.Attribute):
            callee, spelling = self._expression(call.func), "function"
        elif (owner := self._expression(call.func.value)).label == "module":
            callee, spelling = self._from_module(owner.spelling, call.func.attr), "library"
        else:
            method = None if call.func.attr in self._opaque else self._methods.get(call.func.attr)
            callee, spelling = method or self._value(call.func.attr), "method"
            arguments, passed = [owner, *arguments], [call.func.value, *passed]
        if callee.function and callee.function not in self._open:
            result, changed = self._enter(callee, arguments, named)
            for parameter, argument in zip(_parameters(callee.function), passed, strict=False):
                if parameter in changed:
                    self._assign(argument, changed[parameter])
            return result
        label = callee.spelling if callee.label == "module" else callee.label
        if "axis=" in named and len(arguments) == 1:
            arguments.append(named.pop("axis="))
        for value in (*arguments, *named.values()):
            if value.function and value.function not in self._open:  # It is handed over, as a key for sorting is.
                value.inputs = [("", self._enter(value, [], {})[0])]
        return self._value("size 0" if label == "len" else label, *arguments, spelling=spelling, named=named)

    def _enter(self, callee: Value, arguments: Sequence[Value], named: Variables) -> tuple[Value, Variables]:
        """Reads a function's body. Returns its result, and the parameters and attributes that it stored into."""
        function, outer = callee.function, (self._variables, self._exits, self._conditions, self._place)
        assert function
        parameters = _parameters(function)
        self._spend(len(parameters))
        given = {name: named.get(f"{name}=") or self._value("argument") for name in parameters[len(arguments) :]}
        given |= zip(parameters, arguments, strict=False)
        around = self._copy_of(self._variables)
        is_nested = isinstance(function, ast.Lambda) or callee in around.values()
        self._variables, self._exits, self._conditions = (around if is_nested else {}) | given, [], []
        self._place = callee.place
        self._open.append(function)
        if isinstance(function, ast.Lambda):
            result = self._expression(function.body)
        else:
            self._read[function] = callee.place[0]
            self._block(function.body)
            is_plain = len(self._exits) == 1 and self._exits[0].label == "return"
            result = self._exits[0].inputs[0][1] if is_plain else self._value("exits", *self._exits)
        self._open.pop()
        changed = {
            name: value
            for name, value in self._variables.items()
            if name.partition(".")[0] in given and value is not given.get(name) and ("." in name or _is_stored(value))
        }
        self._variables, self._exits, self._conditions, self._place = outer
        return result, changed

    def _name(self, name: str) -> Value:
        if name in self._variables:
            return self._variables[name]
        return self._value(name) if name in self._opaque else self._global(name)

    def _global(self, name: str) -> Value:
        file = self._place[0]
        if (file, name) not in self._globals:
            self._globals[file, name] = self._value(name)  # A built-in stays so, and this ends a circle.
            if statement := _last_binding(file, name):
                outer, self._variables = (self._variables, self._place), {}
                self._block([statement.node])
                self._globals[file, name] = self._variables.get(name) or self._globals[file, name]
                self._variables, self._place = outer
        return self._globals[file, name]

    def _import(self, statement: ast.stmt, alias: ast.alias) -> Value:
        name = alias.name.rpartition(".")[2]
        return self._from_module((getattr(statement, "module", None) or "").rpartition(".")[2], name)

    def _from_module(self, module: str, name: str) -> Value:
        """Whatever comes from a library is a "module", with its own name as its spelling."""
        file = None if name in self._opaque and self._open else self._find_module(module)
        if file is None:
            return Value("module", (), self._place, name)
        place, self._place = self._place, (file, 1)
        value, self._place = self._global(name), place
        return value


def _last_binding(file: ParsedFile, name: str) -> TopLevel | None:
    """A stub that was left below the written function does not count."""
    statements = file.binding.get(name, [])
    written = [one for one in statements if not (isinstance(one.node, ast.FunctionDef) and is_stub(one.node))]
    return next(reversed(written or statements), None)


def _lines_of(node: ast.stmt) -> list[int]:
    """A docstring is left out, since it is mostly the stub's."""
    lines = range(node.lineno, (node.end_lineno or 0) + 1)
    match node:
        case ast.FunctionDef(body=[ast.Expr(ast.Constant(str())) as docstring, _, *_]):
            return sorted(set(lines).difference(_lines_of(docstring)))
    return list(lines)


def _parameters(function: ast.FunctionDef | ast.Lambda) -> list[str]:
    return [one.arg for one in (*function.args.posonlyargs, *function.args.args, *function.args.kwonlyargs)]


def _is_stored(value: Value) -> bool:
    is_loop = value.label in ("For", "While", "If")
    return _is_stored(value.inputs[1][1]) if is_loop else value.label == "store" or "in place" in value.spelling


def _constant_label(constant: object) -> str:
    """A whole number may have too many digits to print."""
    return "large" if isinstance(constant, int) and constant.bit_length() > 64 else repr(constant)[:40]
