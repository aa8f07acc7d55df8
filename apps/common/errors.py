from ocrsite.ml.errors import UserError


class ConflictError(UserError):
    """The request made sense, but not for the state that things are in now."""


class ThrottledError(UserError):
    """The same visitor has asked too often, and must wait."""


def status_of(error: UserError) -> int:
    return {ConflictError: 409, ThrottledError: 429}.get(type(error), 400)
