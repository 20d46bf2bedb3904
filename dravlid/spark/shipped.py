"""A value on its way to the workers. A tagger inside it travels as a broadcast of its model."""

import gc
import pickle
import sys
from functools import lru_cache
from io import BytesIO
from operator import attrgetter
from typing import TYPE_CHECKING, Any, cast

if TYPE_CHECKING:  # a Spark Connect client need not have these
    from pyspark import Broadcast, SparkContext


@lru_cache(maxsize=1)
def _models_sent(context: SparkContext) -> dict[str, Broadcast[Any]]:
    """By checksum."""
    return {}


class _Pickler(pickle.Pickler):
    def __init__(self, file: BytesIO, context: SparkContext) -> None:
        super().__init__(file, pickle.HIGHEST_PROTOCOL)
        self.context = context
        self.used: list[Broadcast[Any]] = []

    def reducer_override(self, value: Any) -> Any:
        if "dravlid.tagger" not in sys.modules:  # then there is no tagger, and no need to import Numba
            return NotImplemented
        from dravlid.tagger import Model, Tagger  # type: ignore[attr-defined]

        if isinstance(value, Tagger):  # its own pickle leaves the bundled model out
            rebuild, (checksum, _, *options) = value.__reduce__()
            return rebuild, (checksum, value.model, *options)
        if isinstance(value, Model):
            sent = _models_sent(self.context)
            if value.checksum not in sent:
                sent[value.checksum] = self.context.broadcast(value)
            self.used.append(sent[value.checksum])
            return attrgetter("value"), (sent[value.checksum],)
        return NotImplemented


class Shipped[T]:
    """A model is broadcast once a session, and each worker keeps one tagger and word cache for it."""

    def __init__(self, context: SparkContext | None, value: T) -> None:
        """Spark Connect has no context and no broadcasts. There the value travels with the function."""
        self._pickled: Any
        if context is None:
            self._pickled = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
            return
        pickler = _Pickler(file := BytesIO(), context)
        pickler.dump(value)
        self._models = pickler.used  # Spark gives a task only the broadcasts that its function holds
        self._pickled = context.broadcast(file.getvalue())

    def open(self) -> T:
        """In a task."""
        value = pickle.loads(self._pickled if isinstance(self._pickled, bytes) else self._pickled.value)
        if gc.get_freeze_count() == 0 and "numba" in sys.modules:
            gc.freeze()  # Spark collects garbage after each task, and Numba has many objects to visit
        return cast(T, value)
