from ocrsite.ml.errors import UserError


class ConflictError(UserError):
    """The request made sense, but not for the state that things are in now."""
