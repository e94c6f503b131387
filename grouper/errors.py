"""The one exception that grouper raises on purpose."""


class GrouperError(ValueError):
    """Input that grouper cannot use. The message is one line and states the cause."""
