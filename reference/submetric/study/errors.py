"""Refusing what a study cannot use."""


class StudyError(ValueError):
    """A file, an option or a reply cannot be used. The message names the cause and the remedy."""
