"""The one kind of error that users are expected to meet."""


class InputError(Exception):
    """A fault in a file or option. The message names the file, the cause and the remedy."""
