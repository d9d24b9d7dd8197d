"""Weir's own exceptions."""


class Error(Exception):
    """A filter cannot be started, or does something that it has not declared."""

    __module__ = "weir"


class Refusal(Error):
    """Weir cannot give what the filter asked for, such as the image of a damaged frame."""

    __module__ = "weir"
