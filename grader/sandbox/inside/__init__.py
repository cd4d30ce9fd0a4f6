"""This runs in the template and its workers. Student code can see all of it, so it holds no answers."""
