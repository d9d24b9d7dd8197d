"""Filters for Weir. Decorate a function with `weir.filter`, and test it with `weir.testing.run`."""

from ._errors import Error, Refusal
from ._filter import filter
from ._frame import Detection, Frame
from ._granule import File, Granule, Result
from ._output import Output

__all__ = ["Detection", "Error", "File", "Frame", "Granule", "Output", "Refusal", "Result", "filter"]
