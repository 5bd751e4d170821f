"""How names and numbers are written in a figure, and how wide they come out."""

from __future__ import annotations

import importlib.util
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from decimal import Context, Decimal
from functools import cache, lru_cache
from pathlib import Path

from PIL import ImageFont

from nandnet.base.exact import Number, format_number

FONT_FAMILIES = "DejaVu Sans,Verdana,sans-serif"  # Verdana has nearly the same widths
POSTSCRIPT_NAME = "DejaVuSans"
LONGEST_NAME = 40
LONGEST_NUMBER = 6  # characters, without the sign

_INDEXED = re.compile(r"([^\W\d_]{1,8})(?:([0-9]{1,4})|\[([0-9]{1,4})\])")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_MEASURED_SIZE = 1000


def font_file() -> Path:
    """Matplotlib's copy of DejaVu Sans, found without the cost of importing Matplotlib."""
    package = importlib.util.find_spec("matplotlib")
    assert package is not None and package.origin is not None
    return Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font_file(), _MEASURED_SIZE, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _advance(character: str) -> float:
    is_wide = unicodedata.east_asian_width(character) in "WF"  # these come from some other font
    return 1.1 if is_wide else _font().getlength(character) / _MEASURED_SIZE


def text_width(text: str, size: float) -> float:
    return size * sum(map(_advance, text))


def visible(text: str, longest: int = LONGEST_NAME) -> str:
    """The text with invisible characters spelled out, and its middle cut out if it is very long."""
    text = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[1 - longest // 2 :]}"


def typeset_names(names: Iterable[str]) -> dict[str, str]:
    """Each name as it is shown: `x1` and `x[1]` get a subscript, unless two names would then look alike."""
    shown = {name: _with_subscript(name) for name in names}
    uses = Counter(shown.values())
    return {name: visible(text if uses[text] == 1 else name) for name, text in shown.items()}


def _with_subscript(name: str) -> str:
    match = _INDEXED.fullmatch(name)
    return match[1] + (match[2] or match[3]).translate(_SUBSCRIPTS) if match else name


def is_rounded(value: Number) -> bool:
    return len(format_number(value).lstrip("-")) > LONGEST_NUMBER


def typeset_number(value: Number) -> str:
    """With a true minus sign. A long number keeps three significant digits, and so also its sign."""
    if not is_rounded(value):
        return format_number(value).replace("-", "−")
    rounded = Context(prec=3).divide(Decimal(value.numerator), Decimal(value.denominator))
    style = "f" if -3 <= rounded.adjusted() < 5 else "e"
    return format(rounded.normalize(), style).replace("-", "−").replace("+", "")
