"""The ways in which a command can fail without a verdict on the student's code."""


class InputError(Exception):
    """Bad usage or input. The message names the cause, and the command exits with 2."""


class GraderFault(Exception):
    """The grader, the course or the machine is at fault, so no mark can be given. Exit code 3."""


class Unavailable(InputError):
    """A stored file cannot be used now, and is left as it was."""


class TooNew(Unavailable):
    """A stored file has a later format than this build knows."""
