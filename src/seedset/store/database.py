"""Opening the workspace file, its format version and its transactions."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from seedset.errors import SeedsetError, log

FORMAT_VERSION = 1
_APPLICATION_ID = 0x53454544  # "SEED"
_WAIT_SECONDS = 30
_SMALLEST_PAGE = 512


class Database:
    """One connection to a workspace. The other modules of this package hold the queries."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.is_file() and 0 < path.stat().st_size < _SMALLEST_PAGE:  # SQLite would write over a file of one byte.
            raise self._foreign()
        with self._explained():
            self._connection = sqlite3.connect(path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            self._prepare()
        except BaseException:
            self._connection.close()
            raise

    def _prepare(self) -> None:
        if not self.value("SELECT count(*) FROM sqlite_master") and not self.value("PRAGMA application_id"):
            self._create()
        if self.value("PRAGMA application_id") != _APPLICATION_ID:
            raise self._foreign()
        if (version := self.value("PRAGMA user_version")) > FORMAT_VERSION:
            raise SeedsetError(
                f"{self.path} has format {version}, and this seedset reads up to {FORMAT_VERSION}. Upgrade seedset."
            )
        self.execute("PRAGMA foreign_keys = ON")
        self.execute("PRAGMA synchronous = NORMAL")

    def _create(self) -> None:
        self.execute("PRAGMA page_size = 16384")
        self.execute("PRAGMA journal_mode = WAL")
        script = "".join(file.read_text("utf-8") for file in sorted(Path(__file__).parent.glob("*.sql")))
        with self.transaction():
            if not self.value("PRAGMA application_id"):  # Another process may have got here first.
                for statement in script.split(";\n"):
                    self.execute(statement)
                self.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                self.execute(f"PRAGMA user_version = {FORMAT_VERSION}")

    def close(self) -> None:
        """Fold the write-ahead log into the file, which then holds everything even if another command has it open."""
        with suppress(sqlite3.Error):  # On a full disk the log stays, and is folded in later.
            self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self._connection.close()

    def execute(self, sql: str, *values: Any) -> list[Any]:
        try:
            return self._connection.execute(sql, values).fetchall()
        except sqlite3.DatabaseError:  # Entering `_explained` takes longer than most statements.
            with self._explained():
                raise

    def execute_many(self, sql: str, rows: Sequence[Sequence[Any]]) -> None:
        with self.transaction(), self._explained():
            self._connection.executemany(sql, rows)

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.execute(sql, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, *, write: bool = True) -> Iterator[None]:
        """All or nothing, on one state of the workspace. Inside another transaction, it joins that one."""
        if self._connection.in_transaction:
            yield
            return
        self.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        try:
            yield
            self.execute("COMMIT")
        finally:
            self._connection.rollback()

    @contextmanager
    def changing_documents(self) -> Iterator[None]:
        """One command at a time adds or removes documents; another says so and waits. Reading goes on meanwhile."""
        from filelock import FileLock, Timeout

        path = Path(f"{self.path.resolve()}-lock")
        lock = FileLock(path)
        try:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                log.warning(f"Another command is changing the documents of {self.path}. Waiting for it to end.")
                lock.acquire()
        except OSError as error:
            raise SeedsetError(f"{path} cannot be made ({error.strerror}). Check its folder and disk.") from error
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()  # A waiter sees that its file is gone, and makes another.
            lock.release()

    def _foreign(self) -> SeedsetError:
        return SeedsetError(f"{self.path} is not a seedset workspace, and was left as it is. Name another file.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._foreign() from error
            if code not in _TROUBLES:
                raise
            raise SeedsetError(f"The workspace {self.path} {_TROUBLES[code]}") from error


_TROUBLES = {
    sqlite3.SQLITE_BUSY: "is being written by another command. Wait for that to end, and run this again.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that its folder exists and that you may write there.",
    sqlite3.SQLITE_READONLY: "is read-only. Copy it to a place where you may write.",
    sqlite3.SQLITE_FULL: "is on a full disk. Free some space and run this again; what was saved is intact.",
    sqlite3.SQLITE_IOERR: "could not be read or written. Check the disk and its free space, and run this again.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore a copy, or add the documents to a new workspace.",
}
