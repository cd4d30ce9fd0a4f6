import ast
import gettext
import json
import re

import pytest
from rich.cells import cell_len

from grader.problems.loading import load_bank
from tools import messages, translations

CHINESE = re.compile("[一-鿿]")


@pytest.fixture(scope="module")
def pairs():
    """Every message in the source, with what the shipped catalogue makes of it."""
    with open(translations.COMPILED, "rb") as file:
        shipped = gettext.GNUTranslations(file)
    known = translations.translated()
    ids = [message.id for part in messages.by_po_file().values() for message in part]
    assert [id for id in ids if known.get(id) is None] == [], "run `make translations`, and translate these"
    return {id: shipped.gettext(id) for id in ids if isinstance(id, str)} | {
        id[1]: shipped.ngettext(*id, 2) for id in ids if not isinstance(id, str)
    }


def test_the_compiled_catalogue_is_up_to_date():
    assert translations.COMPILED.read_bytes() == translations.compiled(translations.translated())


def test_every_sentence_is_chinese_and_keeps_its_values_and_maths(pairs):
    def fixed_parts(text):
        words = re.sub(r"\$[^$]*\$", "", text)
        return sorted(re.findall(r"\$[^$]*\$", text)), set(re.findall(r"\{[^{}]*\}", words))

    assert len(pairs) > 2000
    for english, chinese in pairs.items():
        assert fixed_parts(chinese) == fixed_parts(english), english
        assert CHINESE.search(chinese) or not re.search(r"\b[a-z]{3,} [a-z]{3,}\b", english), english


def test_the_usual_terms(pairs):
    everything = "".join(pairs.values())
    for term in "语义鸿沟 最近邻 超参数 验证集 交叉验证 损失函数 交叉熵 正则化 梯度下降 计算图".split():  # noqa: SIM905
        assert term in everything


@pytest.mark.parametrize("pick", [min, max])
def test_length_gives_no_answer_away(pairs, pick):
    wins, questions = 0, load_bank().questions.values()
    for question in questions:
        lengths = [len(pairs[text]) for text, _reason in (question.right, *question.wrong)]
        wins += (lengths[0] == pick(lengths)) / lengths.count(pick(lengths))
    assert wins / len(questions) < 0.32


def without_words(value):
    if isinstance(value, dict):
        kept = ("id", "kind", "status", "metric")
        return {key: item if key in kept else without_words(item) for key, item in value.items()}
    return list(map(without_words, value)) if isinstance(value, list) else "" if isinstance(value, str) else value


@pytest.mark.parametrize(
    "words", ["demo --seed 1", "problem knn-vote --seed 7", "problem concept --seed 7", "lab pixels --reference"]
)
def test_keys_ids_and_numbers_are_the_same_in_both_languages(grade, words):
    english, chinese = (
        json.loads(grade(*words.split(), "--format", "json", "--lang", code).stdout) for code in ("en", "zh")
    )
    assert without_words(english) == without_words(chinese)
    assert CHINESE.search(str(chinese))


def test_the_locale_chooses_and_the_flag_overrides_it(grade):
    locale = {"LANGUAGE": "", "LC_ALL": "zh_CN.UTF-8"}
    assert CHINESE.search(grade("list", env=locale).stdout)
    assert not CHINESE.search(grade("list", "--lang", "en", env=locale).stdout)
    assert CHINESE.search(grade("run", "--help", "--lang=zh").stdout)
    assert "…" not in grade("class", "--help", env=locale).stdout


def test_stubs_change_in_their_words_alone(grade, root, tmp_path):
    def code_and_docstrings(path):
        tree = ast.parse(path.read_bytes())
        nodes = [node for node in ast.walk(tree) if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)]
        docstrings = [node.body.pop(0).value.value for node in nodes if ast.get_docstring(node)]
        return ast.dump(tree), docstrings

    assert "grade watch" in grade("init", "ml", "--lang", "zh").stdout
    for stub in (root / "exercises").glob("*.py"):
        (code, english), (same_code, chinese) = map(code_and_docstrings, (stub, tmp_path / "ml" / stub.name))
        assert same_code == code
        for before, after in zip(english, chinese, strict=True):
            assert CHINESE.search(after)
            assert sorted(re.findall(r"\d+(?:\.\d+)?", after)) == sorted(re.findall(r"\d+(?:\.\d+)?", before))


def test_panels_align_and_lines_break_as_chinese_does(grade):
    lines = [line for line in grade("demo", "--lang", "zh").stdout.splitlines() if line.startswith(("│", "╭", "╰"))]
    assert {cell_len(line) for line in lines} == {80}
    assert not [line for line in lines if line[2] in "，。：；"]


def test_hand_calculations_leave_no_english(monkeypatch):
    from grader import language
    from grader.catalog.loading import load_course
    from grader.grading.cases import PUBLIC_SEED, cases_for, without_extremes

    monkeypatch.setattr(language, "_translations", language._translations)
    language.use_language("zh")
    for exercise in load_course("basics").exercises:
        for work in exercise.working.values():
            for case in cases_for(without_extremes(exercise), PUBLIC_SEED).all:
                assert not re.findall(r"\b(?:the|of|and|is|to|then|so)\b", " ".join(work(*case.args))), exercise.id


def test_a_chinese_set_keeps_its_answers_in_moodle_and_its_language_when_marked(grade, tmp_path):
    flags = "--problems norms,concept --choices --format moodle --lang zh --output exam"
    assert grade("problemset", *flags.split()).returncode == 0
    answers = re.findall("答案：(.*?)&lt;/p", (tmp_path / "exam" / "moodle.xml").read_text("utf-8"))
    assert answers and all(answers)
    sheet = tmp_path / "exam" / "responses.csv"
    sheet.write_text(sheet.read_text("utf-8-sig").rstrip() + "A\n", "utf-8")
    assert CHINESE.search(grade("mark", "exam").stdout)
