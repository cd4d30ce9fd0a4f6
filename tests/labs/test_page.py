import warnings

import numpy as np

from grader.labs import drawing
from grader.labs.presenting import as_page
from grader.labs.records import Confusion, Curve, Curves
from grader.reports import meter

_TEXT_OUTSIDE_ITS_SECTION = """[...document.querySelectorAll('svg text')].filter(text => {
    const box = text.getBoundingClientRect(), section = text.closest('section').getBoundingClientRect();
    return box.left < section.left || box.right > section.right;
}).map(text => text.textContent)"""


def test_pages_fit_a_phone_and_follow_the_colour_scheme(page, reports):
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": 360, "height": 700})
    for name in ("knn", "linear", "network"):  # between them, every kind of chart, and the widest table
        page.goto("about:blank")
        page.set_content(as_page(reports[name]))
        assert page.locator("figure svg").count() == sum(len(section.charts) for section in reports[name].sections)
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert page.evaluate(_TEXT_OUTSIDE_ITS_SECTION) == []
    inks = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        ink = page.evaluate("getComputedStyle(document.body).color")
        assert page.evaluate("getComputedStyle(document.querySelector('svg text')).fill") == ink
        inks.add(ink)
    assert len(inks) == 2
    assert complaints == [] and all(url.startswith("data:") for url in requests)


def test_text_in_any_script_stays_text():
    charts = [
        Curves("", "步数", "<b>$x$", [Curve("", [0, 1], [1, 2])]),
        Confusion("", np.eye(2, dtype=int), ["飞机", "汽车"]),
    ]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        drawn = "".join(map(drawing.svg, charts))
    assert [str(warning.message) for warning in caught if "font" in str(warning.message)] == []
    assert all(f">{words}</text>" in drawn for words in ("步数", "&lt;b&gt;$x$", "飞机"))


def test_a_long_run_shows_progress_on_stderr(monkeypatch, capsys):
    monkeypatch.setattr(meter, "_SECONDS_BETWEEN_LINES", -1)
    assert list(meter.track("ab", "Working")) == ["a", "b"]
    assert capsys.readouterr() == ("", "Working: 50%\nWorking: 100%\n")
