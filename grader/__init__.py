"""The gradlings grader. Its public Python names are those in `grader.authoring`; all else may change."""

__version__ = "0.1.0"
