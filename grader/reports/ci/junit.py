"""JUnit XML, as GitLab and Jenkins read it. Neither has a place for points, so those go in the text."""

from __future__ import annotations

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from grader.records import ExerciseResult, Report
from grader.reports import wording
from grader.reports.feedback import plain_feedback
from grader.text import printable


def render(report: Report) -> str:
    suite = Element("testsuite", name=printable(report.course))
    properties = SubElement(suite, "properties")
    points = {"score": report.score, "max_score": report.max_score} if report.exit_code != 3 else {}
    for name, value in {**points, "isolation": report.isolation}.items():
        SubElement(properties, "property", name=name, value=str(value))
    for result in report.exercises:
        _add_case(suite, result, report.course)
    SubElement(suite, "system-out").text = printable(wording.overview(report))
    return _document(suite)


def fault(reason: str) -> str:
    suite = Element("testsuite", name="gradlings")
    case = SubElement(suite, "testcase", classname="gradlings", name="grader")
    SubElement(case, "error", type="grader_error", message=printable(reason)).text = printable(reason)
    return _document(suite)


def _add_case(suite: Element, result: ExerciseResult, course: str) -> None:
    group = printable(f"{course}.{result.chapter.removesuffix('.py')}")
    case = SubElement(suite, "testcase", classname=group, name=result.id, file=printable(result.file))
    if result.awaits_marking:
        SubElement(case, "skipped", message=wording.to_be_marked(result.max_score))
    elif result.status != "passed":
        if (place := result.likeliest_place) and place.cell is None:
            case.attrib.update(file=printable(place.file), line=str(place.line))
        # Work that is not done is no skip, which both readers would show as green.
        kind = "error" if result.status in ("error", "timeout", "grader_error") else "failure"
        body = SubElement(case, kind, type=result.status, message=printable(wording.headline(result)))
        body.text = f"{result.score}/{result.max_score}\n{plain_feedback(result)}"


def _document(suite: Element) -> str:
    for name, tag in (("tests", "testcase"), ("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(name, str(len(list(suite.iter(tag)))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return '<?xml version="1.0" encoding="utf-8"?>\n' + tostring(root, encoding="unicode") + "\n"
