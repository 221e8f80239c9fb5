"""Faults that a user can mend. Each message is one line: what is wrong, where, and the cure."""


class UserError(Exception):
    """Bad input or settings. The command line prints the message without a traceback."""


class CannotRun(UserError):
    """The data do not support a study. Fatal only where the study was asked for by name."""
