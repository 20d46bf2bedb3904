"""A small, even sample of a run's rows, gathered while they are tagged."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

MAX_BYTES = 2_000_000  # about 55,000 tokens
MAX_TOKENS = 200  # of one post, so that a few long ones cannot crowd out the rest


class Sample:
    """Each row draws a random key, and stays while its key is under `rate`.

    The rate falls as rows arrive. Every row has the same chance, however the work was split.
    """

    def __init__(self, rate: float = 1.0) -> None:
        self.rate = rate
        self.rows: pa.Table | None = None

    def add(self, batch: pa.Table) -> None:
        """Offer tagged posts, or tagged words with a `word` column."""
        keys = np.random.default_rng().random(len(batch))
        chosen = np.flatnonzero(keys < self.rate)
        if not len(chosen):
            return
        if "lid_tokens" in batch.column_names:
            rows = batch.select(["lid_language", "lid_cmi", "lid_tokens"]).take(chosen)
            if (pc.max(pc.list_value_length(rows["lid_tokens"])).as_py() or 0) > MAX_TOKENS:
                rows = rows.set_column(2, rows.field(2), pc.list_slice(rows["lid_tokens"], 0, MAX_TOKENS))
        else:
            columns = batch.select(["word", "lid_label", "lid_confidence"]).take(chosen).columns
            rows = pa.table([columns[0].cast(pa.string()), *columns[1:]], ["text", "label", "confidence"])
        self._keep(rows.append_column("key", pa.array(keys[chosen])))

    def merge(self, other: "Sample") -> None:
        self.rate = min(self.rate, other.rate)
        self._keep(other.rows)

    def _keep(self, rows: pa.Table | None) -> None:
        parts = [part for part in (self.rows, rows) if part is not None]
        if not parts:
            return
        rows = pa.concat_tables(parts)
        while (rows := rows.filter(rows["key"].to_numpy() < self.rate).combine_chunks()).nbytes > MAX_BYTES:
            self.rate *= 0.9 * MAX_BYTES / rows.nbytes
        self.rows = rows if len(rows) else None

    @property
    def posts(self) -> pa.Table | None:
        """The sampled posts in random order, unless the run tagged a word table or nothing."""
        if self.rows is None or "lid_tokens" not in self.rows.column_names:
            return None
        return self.rows.sort_by("key")

    @property
    def tokens(self) -> pa.Table:
        """The `text`, `label` and `confidence` of every sampled token."""
        if self.rows is None:
            return pa.schema({"text": "string", "label": "string", "confidence": "float32"}).empty_table()
        if "lid_tokens" in self.rows.column_names:
            return pa.Table.from_struct_array(pc.list_flatten(self.rows["lid_tokens"]).combine_chunks())
        return self.rows.drop_null()
