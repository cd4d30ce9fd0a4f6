"""Builds learners' CS231n folders in the manner of each edition, from the courses' own stubs and solutions."""

import json
import re

from grader.catalog.loading import load_course

OURS, LINEAR = load_course("cs231n-a2").folder, load_course("cs231n").folder
CORE = ("affine_", "relu_")

FAST_LAYERS = """\
import numpy as np
try:
    from cs231n.im2col_cython import col2im_cython, im2col_cython
except ImportError:
    print("Build the Cython extension first.")
from cs231n.im2col import *

def conv_forward_strides(x, w, b, conv_param):
    return im2col_cython(x, w.shape[2], w.shape[3], conv_param["pad"], conv_param["stride"])

def conv_backward_strides(dout, cache):
    return col2im_cython(dout, *cache)

conv_forward_fast = conv_forward_strides
conv_backward_fast = conv_backward_strides

def max_pool_forward_fast(x, pool_param):
    return im2col_indices(x, pool_param)

def max_pool_backward_fast(dout, cache):
    return col2im_indices(dout, cache)
"""


def ours(name, is_solved=True):
    home = LINEAR if (LINEAR / "exercises" / name).exists() else OURS
    return (home / ("solutions" if is_solved else "exercises") / name).read_text(encoding="utf-8")


def definitions(text):
    """Returns each top-level definition by its name, after the file's head, whose name is empty."""
    head, *others = re.split(r"^(?=def |class )", text, flags=re.M)
    return {"": head} | {re.match(r"\w+ (\w+)", one)[1]: one.rstrip() + "\n\n\n" for one in others}


def file(name, is_solved, *, without=(), supplied=(), unasked=()):
    """The keywords list how names start: of what the edition lacks, has filled in, and never asks for."""
    solved, stubs = definitions(ours(name)), definitions(ours(name, is_solved=False))
    kept = [key for key in stubs if not key.startswith(without)]
    are_solved = {key: key.startswith(supplied) or (is_solved and not key.startswith(unasked)) for key in kept}
    return "".join(solved[key] if are_solved[key] else stubs[key] for key in kept)


def assignment_1(year, is_solved=True):
    names = ["k_nearest_neighbor.py", "softmax.py", "linear_classifier.py", *["linear_svm.py"] * (year < 2025)]
    files = {f"classifiers/{name}": ours(name, is_solved) for name in names}
    files["classifiers/__init__.py"] = "from cs231n.classifiers.k_nearest_neighbor import *\n"
    later = ("batchnorm", "layernorm", "dropout", "conv", "max_pool", "spatial")
    rules = ("sgd_momentum", "rmsprop", "adam")
    if 2016 <= year <= 2020:
        text = file("neural_net.py", is_solved, without=("two_layer_net",))
        text = text.replace("import numpy as np", "import numpy as np\nimport matplotlib.pyplot as plt")
        if year == 2016:
            text = text.replace("5e-6", "1e-5").replace("N, D = X.shape", "N, D = X.shape  # Use a factor of 0.5.")
        files["classifiers/neural_net.py"] = text
    elif year == 2021:
        files["layers.py"] = file("layers.py", is_solved, without=later)
        files["optim.py"] = file("optim.py", is_solved, without=rules)
    elif year > 2021:
        files["layers.py"] = file("layers.py", is_solved, unasked=(*later, *["svm_loss"] * (year >= 2025)))
        files["optim.py"] = file("optim.py", is_solved and year >= 2025)
    if year >= 2021:
        files["layer_utils.py"] = ours("layer_utils.py", is_solved=False)
        files["classifiers/fc_net.py"] = file("fc_net.py", is_solved, without=("Fully",) if year < 2025 else ())
    return in_style(files, year)


def assignment_2(year, is_solved=True):
    without = ("layernorm", "spatial_groupnorm") if year <= 2017 else ("svm_loss",) if year >= 2021 else ()
    without += ("batchnorm", "dropout", "spatial") if year == 2015 else ()
    supplied = ("svm_loss", "softmax_loss") if year <= 2020 else ()
    files = {
        "layers.py": file("layers.py", is_solved, without=without, supplied=supplied),
        "layer_utils.py": ours("layer_utils.py", False).replace("import *", "import *\nfrom fast_layers import *"),
        "fast_layers.py": FAST_LAYERS,
        "im2col.py": "import numpy as np\n",
        "setup.py": "from Cython.Build import cythonize\nraise SystemExit(cythonize('im2col_cython.pyx'))\n",
        "im2col_cython.pyx": "cimport numpy\n",
    }
    if year == 2015:
        files["classifiers/neural_net.py"] = file("neural_net.py", is_solved, without=("TwoLayerNet",))
        files["classifier_trainer.py"] = ours("classifier_trainer.py", is_solved)
        return in_style(files, year)
    files["optim.py"] = ours("optim.py", is_solved or year == 2025)
    files["classifiers/cnn.py"] = ours("cnn.py", is_solved)
    network = file("fc_net.py", is_solved, without=("TwoLayerNet",) if year >= 2021 else ())
    if year <= 2020:
        network = network.replace("dropout_keep_ratio", "dropout")
    if year <= 2017:
        network = network.replace("dropout=1", "dropout=0").replace("dropout != 1", "dropout > 0")
        network = network.replace("normalization=None", "use_batchnorm=False")
        network = network.replace("= normalization\n", '= "batchnorm" if use_batchnorm else None\n')
        files["layers.py"] = files["layers.py"].replace("keep each", "drop each").replace("< p) / p", "> p) / (1 - p)")
    if year == 2016:  # Its starter code never leaves training mode.
        network = network.replace("[{} for", '[{"mode": "train"} for').replace('bn_param["mode"]', "bn_param[mode]")
    files["classifiers/fc_net.py"] = network
    return in_style(files, year)


def in_style(files, year):
    """Gives the files the imports, the markers and the Python of their year."""
    styled = {}
    for path, text in files.items():
        package = "." * (1 + path.count("/")) if year >= 2020 else "cs231n."
        text = re.sub(r"^from (layers|layer_utils|fast_layers) ", rf"from {package}\1 ", text, flags=re.M)
        text = re.sub(r" *# START OF YOUR CODE\n", "", text) + "# START OF YOUR CODE\n" * (2019 <= year <= 2024)
        if year <= 2016:
            text = re.sub(r'f"(\w+)\{(\w+)\}"', r'"\1%d" % \2', text).replace(" // ", " / ")
            text = re.sub(r"\brange\(", "xrange(", text).replace(".items()", ".iteritems()")
            text = re.sub(r"print\((.*)\)", r"print \1", text).replace("    ", "  ")
        else:
            modern = "from builtins import range\nfrom past.builtins import xrange\nimport numpy as np"
            text = text.replace("import numpy as np", modern, 1)
        styled[f"cs231n/{path}"] = text
    return styled


def clutter():
    """This is what else lies in an assignment's folder."""
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": ["def adam(w, dw, config):\n  return w"]}
    return {
        "Dropout.ipynb": json.dumps({"nbformat": 4, "nbformat_minor": 2, "metadata": {}, "cells": [cell]}),
        "Broken.ipynb": "<<<<<<< HEAD\n{",
        "cs231n/.ipynb_checkpoints/layers-checkpoint.py": "def affine_forward(x, w, b):\n    return 0\n",
        "cs231n/solver.py": "from future import standard_library\nstandard_library.install_aliases()\n",
        "cs231n/datasets/cifar-10-batches-py/data_batch_1": "\0" * 1000,
        "README.md": "# My answers\n",
    }


def write(folder, files):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return folder
