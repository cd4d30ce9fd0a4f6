import html
import re
import subprocess
import sys

# In a new process, since the catalogue is replaced. Each message's own words are replaced, and its maths,
# and the places for values, are kept: so any English that is left has not been through the catalogue.
SCRIPT = r"""
import gettext, re, sys
from grader import language

class Masking(gettext.NullTranslations):
    def gettext(self, text):
        return re.sub(r"(\$[^$]*\$|\{[^{}]*\})|[A-Za-z]+", lambda match: match[1] or "文", text)

    def ngettext(self, singular, plural, count):
        return self.gettext(plural)

language._translations = Masking()
from grader.problems.loading import load_bank
from grader.problems import formats
from grader.exams import output
from grader.exams.other_keys import mark_script
from grader.exams.results import Result
from grader.exams.scheme import Scheme
from grader.problems.model import Paper, ProblemSet
from grader.problems.responses import Script

BANK = load_bank("basics")
KINDS = list(BANK.topic_of_kind)

paper = Paper("1", "", "X", [BANK.generate(kind, "1", "hard") for kind in [*KINDS, "concept"]])
exam = ProblemSet("1", "", False, [paper], paper)
pages = [page.decode() for name in ("html", "practice", "online") for page in formats.of_set(name, exam).values()]
typed = [answer for p in paper.problems for answer in ["1", "", "?", *"22222"][: len(p.parts)]]
scheme = Scheme(dict.fromkeys(paper.part_names, 1), {}, {}, {})
pages.append(output.feedback(exam, Result(Script("1", "", paper, typed), mark_script(paper, typed), scheme)).decode())
pages += [slip.message for problem in paper.problems for part in problem.parts for slip in part.slips]
sys.stdout.buffer.write(" ".join(pages).encode())
"""


def test_all_words_of_problems_and_pages_go_through_the_catalogue():
    pages = subprocess.run([sys.executable, "-c", SCRIPT], capture_output=True, encoding="utf-8", check=True).stdout
    text = html.unescape(re.sub(r"(?s)<(style|script|math|code)\b.*?</\1>|<[^>]*>|\$[^$]*\$", " ", pages))
    assert text.count("文") > 1000
    assert set(re.findall("[A-Za-z]{2,}", text)) == {"max"}  # a gate's label
