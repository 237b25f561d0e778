"""Finding the files under the paths that a user names, and telling a deleted file from one that is out of reach."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from seedset.errors import SeedsetError
from seedset.readers.documents import is_hidden
from seedset.readers.files import Unreadable, storable


@dataclass
class Listing:
    """An origin is a file's absolute path, with links resolved down to the folder that was named."""

    files: dict[str, Path] = field(default_factory=dict)  # as typed, by origin
    folders: list[Path] = field(default_factory=list)  # those named, absolute
    closed: dict[str, Unreadable] = field(default_factory=dict)  # folders that could not be listed, by origin
    mounts: set[str] = field(default_factory=set)  # folders that were mount points

    def walk(self, folder: Path, origin: Path, above: frozenset[Path] = frozenset()) -> None:
        real = origin.resolve()
        if any(seen.is_relative_to(real) for seen in above):  # a link back up
            return
        if os.path.ismount(real):
            self.mounts.add(storable(str(origin)))
        try:
            entries = [entry for entry in os.scandir(folder) if not is_hidden(entry.name)]
        except OSError as error:
            reason = (error.strerror or "cannot be listed").lower()
            self.closed[storable(str(origin))] = Unreadable(folder, reason, "Check the folder's permissions.")
            return
        for entry in entries:
            # Unlike the entry's own test, `isdir` is false, not an error, for a link that cannot be followed.
            if os.path.isdir(entry) if entry.is_symlink() else entry.is_dir():  # noqa: PTH112
                self.walk(folder / entry.name, origin / entry.name, above | {real})
            else:
                self.note(folder / entry.name, os.path.join(origin, entry.name))  # noqa: PTH118 (for speed)

    def note(self, file: Path, origin: Path | str) -> None:
        name = storable(str(origin))
        self.files[name] = min(file, self.files[name]) if name in self.files else file

    def out_of_reach(self, origin: str, mounts: Iterable[str]) -> bool:
        """Whether a file that was not found is under a closed folder, a broken link or one of the past `mounts`."""
        unmounted = set(mounts) - self.mounts
        above = (str(parent) for parent in Path(origin).parents if any(map(parent.is_relative_to, self.folders)))
        return any(folder in self.closed or folder in self.files or folder in unmounted for folder in above)


def origin_of(path: Path) -> Path:
    return path.resolve() if path.is_dir() or path.name in ("", "..") else path.parent.resolve() / path.name


def list_files(paths: Iterable[Path]) -> Listing:
    """The files named, and those in the folders named that are not hidden, each once and in order of origin."""
    listing = Listing()
    for path in paths:
        if not os.path.exists(path):  # noqa: PTH110 (It is false, not an error, for a text passed as a path.)
            raise SeedsetError(f"There is no file or folder {str(path)[:300]!r}. Check the path; nothing was changed.")
        if path.is_dir():
            listing.folders.append(origin_of(path))
            listing.walk(path, origin_of(path))
        else:
            listing.note(path, origin_of(path))
    listing.files = dict(sorted(listing.files.items()))
    return listing
