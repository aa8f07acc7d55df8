"""Failures whose message is written for the user, and shown as it is on every interface."""


class UserError(Exception):
    """Something that the user can put right; the message is one line that names the cause."""


class InputError(UserError):
    """A file, a dataset or a setting cannot be used."""


class TrainingError(UserError):
    """Training started, but cannot give a usable model."""
