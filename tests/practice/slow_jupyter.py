"""A student's first hour, in a real JupyterLab in Chromium. Run it with `make test-jupyter`.

The screenshots stay in pytest's temporary folder.
"""

import json
import os
import socket
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from grader.catalog.selection import BUILT_IN
from grader.language import LANGUAGES

WAIT_MS = 60_000
WRONG = """def svm_loss(W, X, y, reg):
    rows, scores = np.arange(len(X)), X @ W
    margins = np.maximum(0, scores - scores[rows, y][:, None] + 1)
    margins[rows, y] = 0
    dS = 1.0 * (margins > 0)
    dS[rows, y] = -dS.sum(axis=1)
    return margins.sum() / len(X) + reg * np.sum(W * W), X.T @ dS / len(X) + reg * W"""
RIGHT = WRONG.replace("+ reg * W", "+ 2 * reg * W")
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},  # Otherwise only the cells in view are in the page.
    "apputils-extension/notification": {"fetchNews": "false"},
}
expect.set_options(timeout=WAIT_MS)


@pytest.fixture
def open_notebook(browser, tmp_path, tmp_path_factory):
    """The server listens on the loopback alone, and has settings of its own, with all that would go online off."""
    home = tmp_path_factory.mktemp("jupyter")
    for name, settings in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folders = (
        "JUPYTER_CONFIG_DIR",
        "JUPYTER_DATA_DIR",
        "JUPYTER_RUNTIME_DIR",
        "JUPYTERLAB_WORKSPACES_DIR",
        "IPYTHONDIR",
    )
    environment = os.environ | {name: str(home / name) for name in folders}
    environment |= {"JUPYTERLAB_SETTINGS_DIR": str(home / "settings"), "LANGUAGE": "en"}
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}", "--IdentityProvider.token=test"),
        *("--expose-app-in-browser", "--LabApp.extension_manager=readonly", "--LabApp.news_url=None"),
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    log = home / "log.txt"
    with log.open("w") as output:
        command = [sys.executable, "-m", "jupyterlab", *options]
        server = subprocess.Popen(command, cwd=tmp_path, env=environment, stdout=output, stderr=output)
    page = browser.new_page(viewport={"width": 1200, "height": 1500})
    page.set_default_timeout(WAIT_MS)

    def open_it(path):
        while "is running at" not in log.read_text():
            assert server.poll() is None, log.read_text()
            page.wait_for_timeout(200)
        page.goto(f"http://127.0.0.1:{port}/doc/tree/{path}?token=test")
        expect(page.get_by_text("| Idle")).to_be_visible()
        return page

    yield open_it
    page.close()
    server.terminate()
    server.wait()


def cell_with(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text)).last


def run(page, cell, text=None):
    cell.locator(".cm-content").click()
    if text:
        page.keyboard.press("ControlOrMeta+a")
        page.keyboard.insert_text(text)
    page.keyboard.press("Control+Enter")


def command(page, name, arguments=None):
    page.evaluate("async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments or {}])


def test_from_a_stub_to_a_saved_pass(grade, results, open_notebook, tmp_path):
    grade("init", "ml", "--notebooks")
    page = open_notebook("ml/svm.ipynb")
    command(page, "notebook:run-all-cells")
    expect(page.locator(".gradlings", has_text="to do")).to_have_count(3)
    expect(page.locator(".jp-MarkdownOutput mjx-container[display]")).to_have_count(3)
    page.locator(".jp-MarkdownOutput").first.scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "chapter.png")

    check = cell_with(page, "For a hint: grader.hint(svm_loss)")
    run(page, cell_with(page, "def svm_loss(W"), WRONG)
    run(page, check)
    expect(check.locator(".place.to-fix")).to_contain_text("svm.ipynb, cell 8, line 7")
    expect(check).to_contain_text("reg_grad_half")
    expect(check.locator(".listing")).to_contain_text("(N, C)")
    for theme in ("Dark", "Light"):
        command(page, "apputils:change-theme", {"theme": f"JupyterLab {theme}"})
        expect(page.locator(f"body[data-jp-theme-name='JupyterLab {theme}']")).to_have_count(1)
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        check.screenshot(path=tmp_path / f"report-{theme.lower()}.png")
    check.evaluate("cell => cell.previousElementSibling.scrollIntoView()")
    page.screenshot(path=tmp_path / "notebook.png", clip={"x": 0, "y": 0, "width": 1200, "height": 860})
    page.set_viewport_size({"width": 420, "height": 1900})
    check.screenshot(path=tmp_path / "report-phone.png")
    page.set_viewport_size({"width": 1200, "height": 1500})

    for text, shown in {"grader.hint(svm_loss)": "1/3", f"{RIGHT}\ngrader.check(svm_loss)": "10/10 points"}.items():
        command(page, "notebook:insert-cell-below")
        run(page, page.locator(".jp-CodeCell.jp-mod-active"), text)
        expect(page.locator(".jp-CodeCell.jp-mod-active .gradlings")).to_contain_text(shown)
    page.screenshot(path=tmp_path / "passed.png")
    status = grade("status", cwd=tmp_path / "ml").stdout
    assert "1 of 43 exercises passed" in status

    run(page, cell_with(page, "X.T @ dS / len(X) + reg * W"))  # This goes back to the first version.
    run(page, check)
    expect(check).to_contain_text("your work gets 10/10")
    command(page, "docmanager:save")
    assert results("ml/svm.ipynb", "svm_loss")["svm_loss"]["score"] == 10
    status = grade("status", cwd=tmp_path / "ml").stdout
    assert "1 of 43 exercises passed" in status and "not saved" not in status


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_formula_is_typeset(grade, open_notebook, tmp_path, language):
    cells = []
    for course in BUILT_IN:
        grade("init", course, "--course", course, "--notebooks", "--lang", language)
        for path in sorted((tmp_path / course).glob("*.ipynb")):
            cells += [
                "".join(c["source"]) for c in json.loads(path.read_bytes())["cells"] if c["cell_type"] == "markdown"
            ]
    text = "\n\n".join(dict.fromkeys(cell for cell in cells if "$" in cell))
    cell = {"cell_type": "markdown", "metadata": {}, "source": text}
    notebook = json.loads((tmp_path / "basics" / "svm.ipynb").read_bytes()) | {"cells": [cell], "nbformat_minor": 4}
    (tmp_path / "all.ipynb").write_text(json.dumps(notebook))
    page = open_notebook("all.ipynb")
    expect(page.locator("mjx-container[display]")).to_have_count(text.count("$$") // 2)
    expect(page.locator("mjx-merror")).to_have_count(0)
    shown = page.locator(".jp-MarkdownOutput")
    assert "$" not in shown.inner_text()
    page.set_viewport_size({"width": 1000, "height": round(shown.bounding_box()["height"] * 1.3)})
    shown.screenshot(path=tmp_path / "formulas.png")
