"""Which of the sizes that files state for their pixels are to be believed."""

import math
import re
from typing import Any

from grouper.model.units import UNIT, PixelSize

MICROMETRES = frozendict(pm=1e-6, Å=1e-4, nm=1e-3, um=1.0, mm=1e3, cm=1e4, m=1e6, inch=25_400.0)
SPELLINGS = frozendict(
    {
        "um": r"(?:[uµμ]|\\u00b5)m|microns?|micromet(?:er|re)s?",
        "Å": r"å|\\u00c5|angstroms?",
        "nm": r"nanomet(?:er|re)s?",
        "mm": r"millimet(?:er|re)s?",
        "cm": r"centimet(?:er|re)s?",
        "m": r"met(?:er|re)s?",
        "inch": r"in|inch(?:es)?",
        "": r"px|pixels?",
    }
)
# The dots per inch that screens, printers and scanners put in a file whatever it shows. Converters pass them on.
DEFAULT_DPI = (72, 75, 96, 100, 120, 144, 150, 180, 200, 240, 300, 350, 400, 600, 1200, 2400)
# Sizes are rounded when they are saved, by up to this share.
ROUNDING = 3e-4
# A resolution that makes pixels more oblong than this is taken for a mistake.
MOST_OBLONG = 20


def stated_size(width: float, height: float, unit: str) -> PixelSize | None:
    """The size in an instrument's metadata. If it has no unit or is a default dpi, only its shape counts."""
    if not (1e-30 < width < 1e30 and 1e-30 < height < 1e30):
        return None
    unit = next((plain for plain, others in SPELLINGS.items() if re.fullmatch(others, unit, re.IGNORECASE)), unit)
    if not unit or not re.fullmatch(UNIT, unit) or _is_default(width, unit):
        return shape_alone(1 / width, 1 / height)
    return PixelSize(_tidy(width), unit, _aspect(width, height))


def shape_alone(across: Any, down: Any) -> PixelSize | None:
    """A pixel of width 1, if these dots per length say that pixels are not square."""
    if not (across > 0 and down > 0 and 1 / MOST_OBLONG <= across / down <= MOST_OBLONG):
        return None
    aspect = _aspect(float(down), float(across))
    return None if aspect == 1 else PixelSize(1.0, "", aspect)


def _is_default(width: float, unit: str) -> bool:
    if unit not in MICROMETRES:
        return False
    dots = MICROMETRES["inch"] / (width * MICROMETRES[unit])
    is_blank = unit == "inch" and width == 1
    return is_blank or any(math.isclose(dots, default, rel_tol=ROUNDING) for default in DEFAULT_DPI)


def _aspect(width: float, height: float) -> float:
    return 1.0 if math.isclose(width, height, rel_tol=ROUNDING) else _tidy(height / width)


def _tidy(number: float) -> float:
    """A number without the digits that saving it as a fraction added."""
    return float(f"{number:.7g}")
