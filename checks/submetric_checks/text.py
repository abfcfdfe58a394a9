"""The text of a user's file."""

import logging
from collections.abc import Callable

from bs4.dammit import UnicodeDammit

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # callers give the message


def decode(content: bytes, remark: Callable[[str], object]) -> str | None:
    """UTF-8, Unicode with a byte order mark, or Excel's Western code page. None if it is not text.

    These come before any guess, which on a few names can take Western accents for Cyrillic, and
    even UTF-8 for Korean.
    """
    read = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
    if read.unicode_markup and read.contains_replacement_characters:
        return None
    if (name := read.original_encoding) and not name.startswith("utf"):
        remark(f"The text was read as {name}. If names look wrong, save it as UTF-8.")
    return read.unicode_markup
