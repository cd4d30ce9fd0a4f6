"""Reports for continuous integration and for autograding platforms."""
