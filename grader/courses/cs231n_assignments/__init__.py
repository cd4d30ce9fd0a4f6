"""The courses cs231n-a1 and cs231n-a2 grade whole assignments, as selections from `cs231n` and `networks`.

`a1.py` and `a2.py` say what each edition asks for, and `folders.py` finds the assignment in a repository. Each other
module is named for the learner's file whose exercises it declares.
"""
