# SPDX-License-Identifier: Apache-2.0
"""The names of units. A unit of length is its number of millimetres, and one of time its number of seconds."""

import math

# The first spelling of each is the one that is written.
_LENGTHS = {
    1e3: ("m", "meter", "metre"),
    25.4: ("inch", "in"),
    10.0: ("cm", "centimeter", "centimetre"),
    1.0: ("mm", "millimeter", "millimetre"),
    1e-3: ("um", "\N{MICRO SIGN}m", "\N{GREEK SMALL LETTER MU}m", "\udcb5m", "micron", "micrometer", "micrometre"),
    1e-6: ("nm", "nanometer", "nanometre"),
    1e-7: ("angstrom", "\N{LATIN SMALL LETTER A WITH RING ABOVE}"),
}
SECONDS = {"min": 60.0, "s": 1.0, "sec": 1.0, "seconds": 1.0, "ms": 1e-3, "msec": 1e-3, "us": 1e-6, "usec": 1e-6}


def length_named(name: str) -> float | None:
    name = name.lower()
    singular = name.removesuffix("s") if len(name) > 3 else name
    return next((unit for unit, spellings in _LENGTHS.items() if singular in spellings), None)


def name_of_length(unit: float | None) -> str | None:
    return next((names[0] for own, names in _LENGTHS.items() if unit and math.isclose(own, unit)), None)
