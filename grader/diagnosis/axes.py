"""The named axes of an exercise's arguments, as its `takes` declares them."""

from __future__ import annotations

import numpy as np

from grader.authoring import Exercise
from grader.grading.compare import Args


class Axes:
    def __init__(self, exercise: Exercise) -> None:
        specs = [spec.partition("<") for spec in exercise.takes.values()]
        self.names = [spec[0].split() for spec in specs]
        self.label_of = [spec[2].strip() for spec in specs]

    def sizes(self, args: Args) -> dict[str, int]:
        return {
            name: size
            for names, arg in zip(self.names, args, strict=True)
            if isinstance(arg, np.ndarray) and arg.ndim == len(names)
            for name, size in zip(names, arg.shape, strict=True)
        }

    def keep(self, args: Args, axis: str, kept: list[int]) -> Args | None:
        """The arguments with only these positions along an axis. None if a label refers to another."""
        result = []
        for names, label_of, arg in zip(self.names, self.label_of, args, strict=True):
            if isinstance(arg, np.ndarray) and arg.ndim == len(names):
                for dimension in (i for i, name in enumerate(names) if name == axis):
                    arg = arg.take(kept, axis=dimension)
            if label_of == axis:
                if not set(np.ravel(arg).tolist()) <= set(kept):
                    return None
                arg = np.searchsorted(kept, arg) if isinstance(arg, np.ndarray) else kept.index(arg)
            result.append(arg)
        return tuple(result)
