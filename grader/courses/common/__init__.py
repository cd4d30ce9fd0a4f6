"""These families of mistakes and inputs serve more than one chapter or course.

A mistake is declared once. Another exercise takes it over with `with_forms`, and with `reworded` only where its
message would be untrue of that exercise.
"""
