"""The built-in courses are written against `grader.authoring`, as an instructor's would be."""
