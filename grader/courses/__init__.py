"""The built-in courses, each written against `grader.authoring` alone."""
