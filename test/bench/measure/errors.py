"""What ends a measurement."""


class Failure(Exception):
    """A wrong result or bad input, with a message for the user. Never a bad time."""
