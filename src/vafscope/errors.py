"""The errors that users are expected to meet."""


class InputError(Exception):
    """A fault in a file or option. The message names the file, the cause and the remedy."""


class OutputError(Exception):
    """An output could not be written. Unlike a fault in one sample's input, this stops a cohort."""
