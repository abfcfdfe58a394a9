"""Refusing what a study cannot use."""


class StudyError(ValueError):
    """A file, an option or a reply cannot be used. The message names the cause and the remedy."""


def require_whole(name: str, value: object, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise StudyError(f"the {name} must be a whole number from {least} to {most:,}, not {value}")
