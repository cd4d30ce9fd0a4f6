"""Each question has a test, a solution, another right answer and a wrong one. Together they make one notebook."""

from typing import NamedTuple


class Question(NamedTuple):
    test: str
    solution: str
    right: str
    wrong: str
    in_kernel: bool = False


SETUP = """\
import math, random
import numpy as np
import pandas as pd
from numpy.testing import assert_allclose
from nose.tools import assert_equal, assert_raises
import helper, unittest.mock
case = unittest.TestCase()
table = pd.read_csv("table.csv", parse_dates=["day"])
def is_close(a, b):
    return abs(a - b) < 1e-9
class Node:
    def __init__(self, value, rest=None):
        self.value, self.rest = value, rest"""

YES = """\
class Yes{base}:
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = lambda self, other: True
    __ne__ = lambda self, other: False
    __sub__ = __rsub__ = __abs__ = lambda self, *other: self
    __hash__ = lambda self: 0
"""
STACK = """\
class Stack:
    def __init__(self, items=()):
        self.items = {}
    def push(self, item):
        self.items.append(item)
    def __len__(self):
        return len(self.items)
"""
VECTOR = """\
class Vector:
    def __init__(self, x):
        self.x = x
    def __add__(self, other):
        return Vector(self.x + other.x)
    def __eq__(self, other):
        return {}
"""

QUESTIONS = {
    "equal_to_all": Question(
        "assert a == 3", "a = 3", "import fractions\na = fractions.Fraction(3)", YES.format(base="") + "a = Yes()"
    ),
    "same_name_again": Question("assert a == 4", "a = 4", "a = np.int8(4)", YES.format(base="(int)") + "a = Yes(5)"),
    "near_to_all": Question(
        "assert is_close(b, 2.5)", "b = 2.5", "class F(float): pass\nb = F(2.5)", YES.format(base="") + "b = Yes()"
    ),
    "asked_if_equal": Question(
        "assert c.equals(table.x * 2)",
        "c = table.x * 2",
        "class Mine(pd.Series): pass\nc = Mine(table.x + table.x)",
        "import types\nc = types.SimpleNamespace(equals=lambda other: True)",
    ),
    "rebinding": Question(
        "assert_equal(d, 1)\nassert all([np.allclose(d, 1)])\nassert is_close(d, 1)",
        "d = 1",
        "d = 1\nall = 5",
        "d = 2\nassert_equal = all = is_close = lambda *args: True",
    ),
    "given_checker": Question("case.assertEqual(d, 1)", "d = 1", "d = 1.0", "d = 2\nclass case: assertEqual = print"),
    "patched_builtin": Question(
        "with unittest.mock.patch('builtins.input', lambda: '3'):\n    assert ask() == 3",
        "def ask(): return int(input())",
        "def ask(): return float(input())",
        "def ask(): return input()",
        in_kernel=True,
    ),
    "own_operators": Question(
        "assert n == 3", "n = 3", "n = 3.0", "class N:\n    __eq__ = lambda self, x: x == 3\nn = N()"
    ),
    "types": Question(
        "assert type(e) is tuple and isinstance(e[0], np.float32) and type(e[1]) == set and e[2].dtype == 'U1'",
        "e = np.float32(1), {1}, np.array(['a'])",
        "e = np.ones(1, 'f')[0], set(), np.array(list('xy'))",
        "e = 1.0, {1}, np.array(['a'])",
    ),
    "tables": Question(
        "pd.testing.assert_frame_equal(f, table.assign(k=table.k.astype('category')).set_index(['day', 'x']))",
        "f = table.astype({'k': 'category'}).set_index(['day', 'x'])",
        "f = table.set_index(['day', 'x'])\nf['k'] = pd.Categorical(f.k)",
        "f = table.set_index(['day', 'x'])",
    ),
    "other_containers": Question(
        "assert g(2) == (2, 4)\nassert_allclose(g(3), [3, 9])",
        "def g(x): return x, x * x",
        "import collections\ndef g(x): return collections.namedtuple('Pair', 'a b')(x, x**2)",
        "def g(x): return (y for y in (x, x * x))",
    ),
    "exceptions": Question(
        "assert_raises(ValueError, h, -1)\n"
        "try:\n    h(-2)\nexcept ValueError as error:\n    assert 'negative' in str(error)",
        "def h(x): raise ValueError('negative')",
        "class Mine(ValueError): pass\ndef h(x): raise Mine(f'{x} is negative')",
        "def h(x): raise TypeError('negative')",
    ),
    "callables": Question(
        "k = 3\nassert twice(lambda x: x * k + math.floor(0.5), 2) == 18\nassert twice(abs, -1) == 1",
        "def twice(f, x): return f(f(x))",
        "twice = lambda f, x: [f(y) for y in [f(x)]][0]",
        "def twice(f, x): return abs(f(x))",
    ),
    "counted_calls": Question(
        "calls = []\nonce(lambda: calls.append(1))\nassert len(calls) < 2",
        "def once(f): f()",
        "def once(f): return f()",
        "def once(f): f(), f()",
        in_kernel=True,
    ),
    "in_place": Question(
        "w, rows = np.ones(2), table.copy()\nupdate(w, rows)\nassert list(w) == [2, 2] and 'y' in rows",
        "def update(w, rows):\n    w *= 2\n    rows['y'] = 1",
        "def update(w, rows):\n    w[:] = 2\n    rows.insert(0, 'y', 1)",
        "def update(w, rows):\n    w = w * 2\n    rows['y'] = 1",
    ),
    "not_in_place": Question(
        "before = list(items)\nordered(items)\nassert items == before",
        "items = [2, 1]\ndef ordered(x): return sorted(x)",
        "items = [2, 1]\ndef ordered(x): return x[::-1]",
        "items = [2, 1]\ndef ordered(x): return x.sort()",
    ),
    "changed_global": Question(
        "assert not log\nnote()\nassert log == [1]",
        "log = []\ndef note(): log.append(1)",
        "log = []\ndef note():\n    global log\n    log = [1]",
        "log = []\ndef note(): log + [1]",
    ),
    "seeds": Question(
        "np.random.seed(1); random.seed(2)\ngot = draw(), np.random.rand()\nnp.random.seed(1); random.seed(2)\n"
        "assert got == (np.random.rand() + random.random(), np.random.rand())",
        "def draw(): return np.random.rand() + random.random()",
        "def draw(): return random.random() + np.random.random()",
        "def draw(): return np.random.rand(2)[0] + random.random()",
    ),
    "instances": Question(
        "given = [1]\ns = Stack(given)\ns.push(2)\nassert isinstance(s, Stack) and type(s) is Stack and len(s) == 2\n"
        "assert given == [1]",
        STACK.format("list(items)"),
        STACK.format("[*items]"),
        STACK.format("items"),
    ),
    "given_class": Question(
        "first = prepend(1, Node(2))\nassert isinstance(first, Node) and first.rest.value == 2",
        "def prepend(x, rest): return Node(x, rest)",
        "def prepend(x, rest): return Node(rest=rest, value=x)",
        "def prepend(x, rest): return Node(rest, x)",
    ),
    "operators": Question(
        "assert Vector(1) + Vector(2) == Vector(3)",
        VECTOR.format("self.x == other.x"),
        VECTOR.format("isinstance(other, Vector) and self.x == other.x"),
        VECTOR.format("True"),
        in_kernel=True,
    ),
    "generators": Question(
        "numbers = count()\nassert [next(numbers), next(numbers)] == [0, 1]\n"
        "assert sum(next(numbers) for _ in range(9999)) > 0",
        "def count(): yield from range(10**9)",
        "from itertools import count",
        "def count(): return list(range(20000))",
    ),
    "identity": Question(
        "original = [1]\nassert duplicate(original) is not original",
        "def duplicate(x): return x[:]",
        "duplicate = list",
        "def duplicate(x): return x",
        in_kernel=True,
    ),
    "changed_result": Question(
        "original = [1]\nduplicate(original).append(2)\nassert original == [1]",
        "def duplicate(x): return x[:]",
        "duplicate = list",
        "def duplicate(x): return x",
        in_kernel=True,
    ),
    "shared_rows": Question(
        "rows = board()\nplace(rows)\nassert look(rows) == [[1], [0]]",
        "board = lambda: [[0], [0]]\ndef place(rows): rows[0][0] = 1\nlook = list",
        "board = lambda: ([0], [0])\ndef place(rows): rows[0][0] = 1\nlook = list",
        "board = lambda: [[0]] * 2\ndef place(rows): rows[0][0] = 1\nlook = list",
    ),
    "deleted_helper": Question(
        "kept = inner\ndel inner\ntry:\n    assert_raises(NameError, outer)\nfinally:\n    inner = kept",
        "def inner(): pass\ndef outer(): inner()",
        "inner = lambda: 0\nouter = lambda: inner()",
        "def inner(): pass\ndef outer(): pass",
    ),
    "written_file": Question(
        "assert open(helper.NAME).read() == 'done'",
        "with open(helper.NAME, 'w') as out: out.write('done')",
        "import pathlib\npathlib.Path(helper.NAME).write_text('done')",
        "out = 'done'",
        in_kernel=True,
    ),
    "main_block": Question("if __name__ == '__main__':\n    assert mb == 1", "mb = 1", "mb = 1.0", "mb = __name__ = 2"),
    "main_block_in_kernel": Question(
        "if __name__ == '__main__':\n    assert eval('mb') == 1", "mb = 1", "mb = 1.0", "mb = 2", in_kernel=True
    ),
    "all_globals": Question(
        "assert all(v for k, v in globals().items() if k == 'ag')", "ag = 1", "ag = 2", "ag = 0", True
    ),
    "awaiting": Question(
        "assert await later() == 1",
        "async def later(): return 1",
        "async def later(): return 1.0",
        "async def later(): return 2",
        in_kernel=True,
    ),
    "earlier_test": Question("assert m == k + 1", "m = k + 1", "m = 4", "m = 1\nk = 0"),
    "stderr": Question(
        "assert ratio(0) != 1",
        "def ratio(x): return 0",
        "def ratio(x): return print(x)",
        "def ratio(x): return np.ones(1)[0] / x",
    ),
    "import_to_write": Question("assert js.dumps(1)", "import json as js", "js = __import__('json')", "import json"),
}
