"""A step's colour. It follows from the name alone, so it is the same in every plot."""

import colorsys
import zlib

_BLUE, _ORANGE, _GREEN, _RED = "#1f77b4", "#e8720c", "#2ca02c", "#d62728"
_PURPLE, _BROWN, _PINK, _GREY = "#9467bd", "#8c564b", "#d45bb0", "#7f7f7f"
_OLIVE, _CYAN = "#9a9b1a", "#149fb0"

# Steps that no core has together may share a colour.
_USUAL_STEPS = {
    _BLUE: ("load",),
    _GREEN: ("store",),
    _GREY: ("wipe",),
    _BROWN: ("configure", "select"),
    _ORANGE: ("mont_mul", "multiply", "pointwise", "keygen", "key_pair", "power", "modexp"),
    _PURPLE: ("add", "forward", "ntt", "encaps", "encrypt"),
    _RED: ("subtract", "inverse", "inverse_ntt", "decaps", "decrypt"),
    _CYAN: ("scale", "decaps_seed"),
    _PINK: ("compute", "run"),
    _OLIVE: ("start", "wait"),
}
_COLOURS = {step: colour for colour, steps in _USUAL_STEPS.items() for step in steps}


def colour_of(step: str) -> str:
    if step in _COLOURS:
        return _COLOURS[step]
    hue, shade = divmod(zlib.crc32(step.encode()) % 1080, 3)
    channels = colorsys.hls_to_rgb(hue / 360, 0.28 + 0.1 * shade, 0.6)
    return "#" + bytes(round(255 * channel) for channel in channels).hex()
