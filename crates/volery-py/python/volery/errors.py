"""The exceptions that Volery raises."""


class VoleryError(Exception):
    """The base of all of Volery's exceptions."""


class InputError(VoleryError, ValueError):
    """An array, a name, a number or a file that cannot be used."""

    key: str
    """The argument or the dotted path at fault; empty if there is none."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


class SceneError(InputError):
    """A scene, a parameter or a snapshot that cannot be used."""


class SceneNotFoundError(SceneError, FileNotFoundError):
    """A name that is neither a built-in scene nor a file."""


class OutputError(VoleryError, OSError):
    """A file that cannot be written. One that was there before is left as it was."""
