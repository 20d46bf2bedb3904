"""Which input files an output folder's rows came from."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from dravlid.spark.listing import InputFile, uncompressed
from dravlid.spark.store import Store, shown

_SAMPLE = 4096  # bytes from each end of a file


class Tagged(NamedTuple):
    size: int
    modified: int
    fingerprint: str
    records: int


class Ledger:
    """Lives in `_state.json`, which is published in the same step as the rows it accounts for."""

    def __init__(self, store: Store, saved: Mapping[str, Sequence[Any]]) -> None:
        self.store = store
        self.files = {path: Tagged(*values) for path, values in saved.items()}

    def _fingerprint(self, path: str, size: int) -> str:
        """Of the first `size` bytes, so that it still matches once lines are appended."""
        length = min(size, _SAMPLE)
        try:
            ends = self.store.read(path, 0, length) + self.store.read(path, size - length, length)
        except OSError:  # deleted since it was read
            return ""
        return hashlib.sha256(ends).hexdigest()[:16]

    def _still_holds(self, file: InputFile, then: Tagged) -> bool:
        if (file.size, file.modified) == (then.size, then.modified):
            return True
        return file.size >= then.size and self._fingerprint(file.path, then.size) == then.fingerprint

    def follow_moves(self, files: Sequence[InputFile]) -> None:
        """A file that was renamed, or whose folder was, is not new: its rows would be doubled.

        Another file may have taken its old name, as when dumps are rotated. That one is new.
        """
        now, gone, moves = {file.path: file for file in files}, defaultdict(list), {}
        for path, then in self.files.items():
            if path not in now or not self._still_holds(now[path], then):
                gone[then.size, then.modified].append(path)
        for file in files:
            stamp = file.size, file.modified
            if (alike := gone.get(stamp)) and self.files.get(file.path, ())[:2] != stamp:
                fingerprint = self._fingerprint(file.path, file.size)
                for path in alike:
                    left = path in now or not self.store.exists(path)
                    if left and self.files[path].fingerprint == fingerprint:
                        moves[file.path] = path
                        alike.remove(path)
                        break
        moved = {new: self.files.pop(old) for new, old in moves.items()}
        for path in moved.keys() & self.files.keys():  # its rows stay in the output, so `lost` must know
            self.files[f"{path} (an earlier file, {self.files[path].fingerprint})"] = self.files[path]
        self.files |= moved

    def follow_compression(self, files: Sequence[InputFile]) -> None:
        """Nor is a file new for being compressed or unpacked in place. Those tools keep its date."""
        known = {(uncompressed(path), then.modified // 1000): path for path, then in self.files.items()}
        for file in files:
            path = known.get((uncompressed(file.path), file.modified // 1000))
            if file.path not in self.files and path in self.files and not self.store.exists(path):
                self.files |= self.entries({file: self.files.pop(path).records})

    def split(self, files: Sequence[InputFile]) -> tuple[list[InputFile], dict[str, str]]:
        """The files to tag, and those that changed after they were tagged, with how."""
        new, changed = [], {}
        for file in files:
            then = self.files.get(file.path)
            if then and (file.size, file.modified) == (then.size, then.modified):
                continue
            if not then or not then.records:  # a file that was empty has no rows to double
                new.append(file)
            elif not self._still_holds(file, then):
                changed[file.path] = "it was rewritten after it was tagged; its new content is not tagged"
            elif file.size > then.size:
                changed[file.path] = "it grew after it was tagged; its new rows are not tagged"
            elif file.size > 2 * _SAMPLE:  # the fingerprint cannot vouch for its middle
                changed[file.path] = "it was written to after it was tagged, and has the same size"
        return new, changed

    def lost(self, files: Sequence[InputFile]) -> str | None:
        """Why tagging only `files` would not give the earlier rows again, if it would not."""
        now = {file.path: file for file in files}
        for path, then in self.files.items():
            if then.records and path not in now:
                return f"they include {shown(path)}, which this run lacks (did you mean --incremental?)"
            if then.records and not self._still_holds(now[path], then):
                return f"{shown(path)} has been rewritten since"
        return None

    def entries(self, records: Mapping[InputFile, int]) -> dict[str, Tagged]:
        return {
            file.path: Tagged(file.size, file.modified, self._fingerprint(file.path, file.size), count)
            for file, count in records.items()
        }
