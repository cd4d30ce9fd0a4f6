"""Installs the `grade` command into .venv, in this folder. Run: python install.py"""

import os
import subprocess
import sys

if __name__ == "__main__":
    if sys.version_info < (3, 10):
        sys.exit("gradlings needs Python 3.10 or later.")
    os.chdir(os.path.dirname(os.path.abspath(__file__)))
    tools = os.path.join(".venv", "Scripts" if os.name == "nt" else "bin")
    pip = [os.path.join(tools, "python"), "-I", "-m", "pip", "--quiet", "--disable-pip-version-check", "install"]
    wheel = os.path.join(".gradlings", "gradlings-0.1.0-py3-none-any.whl")
    for command in (
        [sys.executable, "-I", "-m", "venv", ".venv"],
        [*pip, "--force-reinstall", "--no-deps", wheel],  # an earlier handout may have had the same version number
        [*pip, wheel, *[]],
    ):
        if subprocess.call(command):
            sys.exit("The install failed. It needs a connection to the internet.")
    print("Installed. Now run:")
    print("\n    " + ("" if os.name == "nt" else ". ") + os.path.join(tools, "activate") + "\n    grade watch\n")
