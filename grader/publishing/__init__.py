"""What an instructor sends elsewhere: a new course, handouts, and set-ups for autograding platforms."""
