"""Errors whose message is meant for the user, who needs no traceback."""


class OstwaldError(Exception):
    """Base of every expected failure."""


class InputError(OstwaldError):
    """A file, molecule or setting that cannot be used as given."""


class UnsupportedError(InputError):
    """A sound structure that lies outside what a potential can describe."""


class EngineError(OstwaldError):
    """An external program could not be installed, or failed."""


def require(condition: object, message: str) -> None:
    """Refuse a setting unless the condition holds."""
    if not condition:
        raise InputError(message)


def describe(error: BaseException) -> str:
    """One line, which names the error's type unless it is one of ours."""
    text = " ".join(str(error).split())
    return text if isinstance(error, OstwaldError) else f"{type(error).__name__}: {text}"
