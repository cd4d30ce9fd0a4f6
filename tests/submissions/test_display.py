"""A loop that only displays is no loop, and taking it out excuses nothing else."""

from textwrap import indent

import pytest

DISTANCES = "D = np.sqrt(np.maximum(0, (A**2).sum(1)[:, None] - 2 * A @ B.T + (B**2).sum(1)))\n"
COUNTING = "i = 0\nwhile i < len(A):\n    print(i)\n    i += 1\n"


def answer(body):
    imports = "import itertools, logging, time\nfrom tqdm import tqdm\n"
    return f"{imports}def l2_distances_vectorized(A, B):\n{indent(body, '    ')}    return D\n"


@pytest.mark.parametrize(
    "loop",
    [
        COUNTING,
        "i, n = 0, len(A)\nwhile n:\n    logging.info('row %d: %s', i, D[i].max())\n    i, n = i + 1, n - 1\n",
        "i = 0\nwhile True:\n    if i == len(A):\n        break\n    print(i)\n    i = i + 1\n",
        "rows = list(D)\nwhile rows:\n    print(len(rows.pop()))\n",
        "rows = list(D)\nwhile rows:\n    print(len(rows))\n    rows.pop()\n",
        "rows = iter(D)\nwhile True:\n    try:\n        row = next(rows)\n    except StopIteration:\n        break\n"
        "    print(len(row))\n",
        "for i in itertools.count():\n    if i >= len(A):\n        break\n    print(i)\n",
        "total = 0\nfor row in D:\n    total = total + row[0]\n    print(total)\n",
        "text, i = '', 0\nwhile i < len(A):\n    text += '.'\n    i += 1\nprint(text)\n",
        "done = 0\nwith tqdm(total=len(A)) as bar:\n    while done < len(A):\n        bar.update(1)\n        done += 1\n",
        "i = 0\nwhile i < len(A):\n    time.sleep(0.5)\n    print(i)\n    i += 1\n",
        "i = 0\nwhile i < len(A):\n    j = 0\n    while j < 2:\n        print(i, j)\n        j += 1\n    i += 1\n",
    ],
)
def test_a_loop_that_only_displays_costs_nothing(judge, loop):
    result = judge(answer(DISTANCES + loop), "l2_distances_vectorized", seconds=2)
    assert result.status == "passed", result.summary


def test_a_helper_may_hold_the_loop(judge):
    code = "def show(A):\n" + indent(COUNTING, "    ") + answer(DISTANCES + "show(A)\n")
    assert judge(code, "l2_distances_vectorized").status == "passed"


@pytest.mark.parametrize(
    "fault",
    [
        "D = np.round(D, 6)\n",
        "if len(A) == 1:\n    raise IndexError\n",
        "for row in D:\n    row *= 2\n",
        "same = D\nsame *= 1.001\nprint(same.shape)\n",
        "i = 0\nwhile i < len(A):\n    D[i] = np.abs(D[i])\n    i += 1\n",
    ],
)
def test_a_fault_costs_the_same_beside_a_loop_that_displays(judge, fault):
    alone, beside = (judge(answer(DISTANCES + fault + loop), "l2_distances_vectorized") for loop in ("", COUNTING))
    assert alone.status != "passed"
    assert (beside.status, beside.score) == (alone.status, alone.score)


@pytest.mark.parametrize(
    "loop",
    ["for i in itertools.count():\n    print(i)\n", "i = 0\nwhile len(A) == 1:\n    print(i)\n    i += 1\n"],
)
def test_a_loop_that_never_ends_is_not_excused_for_printing(judge, loop):
    assert judge(answer(DISTANCES + loop), "l2_distances_vectorized", seconds=0.5).status == "timeout"
