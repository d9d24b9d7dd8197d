"""Calls a filter, in the same way in a worker and in a user's test."""

from __future__ import annotations

import inspect
import pickle
from collections.abc import Callable, Mapping

from ._channel import Channel, Exchange, Message
from ._errors import Error
from ._filter import declaration_of
from ._granule import File, Granule
from ._output import Output


class BoundFilter:
    """A filter with options that fit it."""

    def __init__(self, function: Callable[..., object], options: Mapping[str, object]) -> None:
        name = getattr(function, "__name__", repr(function))
        declaration = declaration_of(function)
        if declaration is None:
            raise Error(f"{name} is not a filter. Decorate it with @weir.filter.")
        signature = inspect.signature(function)
        try:
            # A misspelt option is also a missing one. The partial binding comes first so as to name the misspelling.
            signature.bind_partial(None, None, **options)
            signature.bind(None, None, **options)
        except TypeError as e:
            raise Error(f"{name}{signature} cannot be called with a granule, an output and its options: {e}.") from None
        self.declaration = declaration
        self._function = function
        self._options = options

    def run(self, channel: Channel, message: Message, pickled_state: bytes) -> None:
        """Runs the filter on the granule that the message describes, and sends its results and its new state."""
        exchange = Exchange(channel)
        try:
            granule = Granule(exchange, message, pickled_state, self.declaration.state)
            returned = self._function(granule, Output(exchange, self.declaration), **self._options)
            if returned is not None:
                raise Error(
                    f"The filter returned a {type(returned).__name__}, which Weir would not store. "
                    "Give results through out, as in out.columns(mean=1.5), and return nothing."
                )
            if self.declaration.state:
                # The format is fixed, so that the state can still be read after a change to an older interpreter.
                exchange.tell({"type": "state"}, pickle.dumps(granule.state, protocol=5))
        finally:
            exchange.end()

    def check(self, originals: list[File], replacements: list[File]) -> None:
        """Raises unless the replacements pass the filter's check."""
        if self.declaration.check is not None:
            verdict = self.declaration.check(originals, replacements)
            if verdict is not None and not verdict:
                raise Error(f"The check of the replacements returned {verdict}.")
