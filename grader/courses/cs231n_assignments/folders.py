"""Finds one assignment's files in a learner's repository, which may hold other assignments and copies too."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import NamedTuple

from grader.authoring import InputError, _, listed

# Outside a folder called cs231n, a file with one of these names counts only if it also holds this.
_SIGNS = {
    "k_nearest_neighbor.py": r"class KNearestNeighbor\b",
    "linear_svm.py": r"def svm_loss_",
    "softmax.py": r"def softmax_loss_naive\b",
    "linear_classifier.py": r"class LinearClassifier\b",
    "neural_net.py": r"class TwoLayerNet\b|def two_layer_net\b",
    "layers.py": r"def (affine|relu|\w+norm|dropout|conv|max_pool)_(for|back)ward|def (svm|softmax)_loss\(x",
    "optim.py": r"def (sgd|sgd_momentum|rmsprop|adam)\(",
    "fc_net.py": r"class (TwoLayerNet|FullyConnectedNet)\b",
    "cnn.py": r"class ThreeLayerConvNet\b",
    "classifier_trainer.py": r"class ClassifierTrainer\b",
}
_LINEAR = ("k_nearest_neighbor.py", "linear_svm.py", "softmax.py", "linear_classifier.py")
_SHARED = ("neural_net.py", "layers.py", "optim.py", "fc_net.py")
_FILES = {1: (*_LINEAR, *_SHARED), 2: (*_SHARED, "cnn.py", "classifier_trainer.py")}

# Assignment 3 comes with layers.py and optim.py filled in.
_OF_ASSIGNMENT_3 = {"rnn_layers.py", "captioning_solver.py", "transformer_layers.py", "data_augmentation.py"}
_WORK = re.compile(r"^[^#\n]*(?:np\.|\.dot\(|_backward\()", re.M)


class _Package(NamedTuple):
    """This is a folder such as assignment1/cs231n, together with its classifiers/."""

    folder: str
    paths: dict[str, str]  # These are the paths of all its Python files, by their names.
    texts: dict[str, str]  # These are the texts of those that an assignment asks for.

    def has(self, name: str, words: str) -> bool:
        return words in self.texts.get(name, "")

    @property
    def assignments(self) -> set[int]:
        """Returns those of which it has a file that no other assignment has."""
        is_first = not self.texts.keys().isdisjoint(_LINEAR) or self.has("neural_net.py", "class TwoLayerNet")
        is_third = not self.paths.keys().isdisjoint(_OF_ASSIGNMENT_3)
        is_second = "cnn.py" in self.texts or self.has("neural_net.py", "def two_layer_net")
        is_second |= "fast_layers.py" in self.paths and not (is_first or is_third)
        return {number for number, is_it in ((1, is_first), (2, is_second), (3, is_third)) if is_it}

    def graded(self, assignment: int) -> list[str]:
        """Two unrelated classes are called TwoLayerNet, so only one of their files may be graded."""
        names = set(self.texts).intersection(_FILES[assignment])
        if assignment == 2 and not self.has("neural_net.py", "def two_layer_net"):
            names.discard("neural_net.py")
        if assignment == 1 and self.has("neural_net.py", "class TwoLayerNet"):
            is_from_2021 = "fc_net.py" in names and not re.search(r"dropout *= *[01]\b", self.texts["fc_net.py"])
            names -= {"neural_net.py"} if is_from_2021 else {"layers.py", "optim.py", "fc_net.py"}
        return sorted(names)


def _packages(files: Mapping[str, str]) -> list[_Package]:
    packages: dict[str, _Package] = {}
    for path, text in files.items():
        *folders, name = path.removesuffix(".txt").split("/")
        folders = folders[:-1] if folders[-1:] == ["classifiers"] else folders
        package = packages.setdefault("/".join(folders), _Package("/".join(folders), {}, {}))
        is_in_its_place = ("classifiers/" in path) != (name in ("layers.py", "optim.py", "classifier_trainer.py"))
        if is_in_its_place or name not in package.paths:
            package.paths[name] = path
            if name in _SIGNS and (folders[-1:] == ["cs231n"] or re.search(_SIGNS[name], text)):
                package.texts[name] = text
    return [package for package in packages.values() if package.texts]


def pick(assignment: int, files: Mapping[str, str]) -> list[str]:
    """Of several copies, the one with the most work in it is graded."""
    packages = _packages(files)
    fitting = [one for one in packages if assignment in (one.assignments or {1, 2}) and one.graded(assignment)]
    if not fitting:
        raise InputError(_not_found(assignment, packages))

    def merit(package: _Package) -> tuple[bool, bool, int, int]:
        work = sum(len(_WORK.findall(package.texts[name])) for name in package.graded(assignment))
        is_whole_and_alone = len(package.assignments) == 1 and len(package.graded(assignment)) >= 3
        return assignment in package.assignments, is_whole_and_alone, work, -len(package.folder)

    best = max(fitting, key=merit)
    return [best.paths[name] for name in best.graded(assignment)]


def _not_found(assignment: int, packages: list[_Package]) -> str:
    message = _(
        "This is not CS231n's assignment {number}. Every folder was searched for one with its functions in any of "
        "these files: {files}."
    )
    sentences = [message.format(number=assignment, files=listed(_FILES[assignment]))]
    for package in packages:
        for other in sorted(package.assignments):
            message = _("{folder} looks like assignment {number}, which --course cs231n-a{number} grades.")
            if other == 3:
                message = _("{folder} looks like assignment {number}, which no course grades.")
            sentences.append(message.format(folder=package.folder or ".", number=other))
    return "\n".join(sentences[:6])
