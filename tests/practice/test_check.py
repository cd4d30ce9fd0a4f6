"""grader.check, in a real kernel and in a script."""

import subprocess
import sys

import nbclient
import nbformat


def test_in_a_notebook(tmp_path):
    (tmp_path / "sign.txt").write_text("-1")
    (tmp_path / "tools.py").write_text("def times(a, b):\n    return a * b\n")
    cells = [
        "%config Completer.use_jedi = False\nimport grader, numpy as np\nfrom tools import times",
        "SIGN = float(open('sign.txt').read())\ndef step(dW, lr):\n    return SIGN * times(lr, dW)",
        "def gd_step(W, dW, lr):\n    return W - step(dW, lr)\ngrader.check(gd_step)",
        "def gd_step(W, dW, lr):\n    return W + step(dW, rate)\n\ngrader.check(gd_step)",
        "def gd_step(W, dW, lr):\n    return W + step(dW, lr)",
        "def gd_step(W, dW, lr:\n    return",
        "grader.check(gd_step)",
        "def gd_stp(): pass\ngrader.check(gd_stp)",
        "POWER = 2\nvector_norm = lambda x: np.sum(x**POWER) ** 0.5",
        "POWER = 3\ngrader.check(vector_norm)",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbclient.NotebookClient(notebook, allow_errors=True, resources={"metadata": {"path": tmp_path}}).execute()
    shown = ["".join(output.get("data", {}).get("text/html", "") for output in cell.outputs) for cell in notebook.cells]
    assert "gd_uphill" in shown[2]
    assert "notebook, cell 4, line 2" in shown[3]
    assert "10/10 points" in shown[6] and "rests on values" in shown[6]
    assert "10/10 points" in shown[9] and "rests on values" not in shown[9]
    assert "Did you mean gd_step?" in shown[7]


def test_in_a_script_whose_output_lacks_some_signs(write, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    path = write("import grader\ndef gd_step(W, dW, lr):\n    return W + lr * dW\ngrader.check(gd_step)")
    assert "gd_uphill" in subprocess.run([sys.executable, path], capture_output=True, encoding="utf-8").stdout


def test_with_no_sandbox_a_check_takes_a_worker_that_was_started_ahead(write, monkeypatch):
    monkeypatch.setenv("GRADLINGS_ISOLATION", "process")
    path = write(
        """
        import grader, psutil
        def gd_step(W, dW, lr):
            return W - lr * dW
        if __name__ == "__main__":
            grader.start()
            spares = psutil.Process().children()
            grader.check(gd_step)
            print("used:", not all(one.is_running() for one in spares), "waiting:", len(psutil.Process().children()))
        """
    )
    shown = subprocess.run([sys.executable, path], capture_output=True, encoding="utf-8", cwd=path.parent).stdout
    assert "10/10" in shown and "used: True waiting: 2" in shown
