"""The SQLite connection behind a casebook: opening, transactions, and the translation of SQLite's errors."""

import os
import shutil
import sqlite3
import tempfile
import threading
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from toxoscope.core.errors import CasebookDamagedError, ToxoscopeError
from toxoscope.core.translation import tr
from toxoscope.io.atomic import atomic_write
from toxoscope.storage.migrations import migrate, read_format_version


def get_sidecar_path(path: Path, suffix: str) -> Path:
    """Return the path of a file that belongs to the database at `path`, such as its write-ahead log, "-wal"."""
    return path.with_name(path.name + suffix)


def create_database(path: Path) -> None:
    """Write an empty casebook to `path` atomically, so that a crash cannot leave a zero-byte file."""
    with (
        _translate_errors(path),
        atomic_write(path) as temporary_path,
        closing(sqlite3.connect(temporary_path, isolation_level=None)) as connection,
    ):
        migrate(connection, 0)


def _build_damage_error(path: Path) -> CasebookDamagedError:
    return CasebookDamagedError(tr("{path} is damaged, or is not a casebook.").format(path=path))


@contextmanager
def _translate_errors(path: Path) -> Iterator[None]:
    """Turn the SQLite errors that the user can act on into ToxoscopeErrors that name `path`."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise _build_damage_error(path) from error
        causes = {
            sqlite3.SQLITE_FULL: tr("The disk is full. Free some space and try again."),
            sqlite3.SQLITE_READONLY: tr("The file or its folder is read-only."),
            sqlite3.SQLITE_CANTOPEN: tr("Its folder is missing or read-only."),
            sqlite3.SQLITE_BUSY: tr("Another program is using it."),
            sqlite3.SQLITE_IOERR: tr("The disk reported an error, and may be full."),
        }
        if code not in causes:
            raise
        message = tr("The casebook {path} could not be used. {cause}")
        raise ToxoscopeError(message.format(path=path, cause=causes[code])) from error


def _load_copy(path: Path, target: sqlite3.Connection) -> None:
    """Copy the database at `path`, with its write-ahead log, into `target` without writing in its directory."""
    with ExitStack() as stack:
        if not get_sidecar_path(path, "-wal").exists():  # No connection is open, and mode=ro would create a log.
            parameters = "immutable=1"
        elif get_sidecar_path(path, "-shm").exists():
            parameters = "mode=ro&readonly_shm=1"
        else:  # SQLite must create the log's index in order to read the log.
            copy_path = Path(stack.enter_context(tempfile.TemporaryDirectory()), path.name)
            for suffix in ("", "-wal"):
                shutil.copyfile(get_sidecar_path(path, suffix), get_sidecar_path(copy_path, suffix))
            path, parameters = copy_path, "mode=rw"
        uri = f"file:{quote(os.fsencode(path), safe='')}?{parameters}"
        stack.enter_context(closing(sqlite3.connect(uri, uri=True))).backup(target)


class Database:
    """One writing connection that threads share, and reading ones, so that no query waits for another's transaction.

    A transaction is on disk by the time that it ends.
    """

    def __init__(self, path: Path, *, read_only: bool = False, check_integrity: bool = False) -> None:
        """Open the existing casebook at `path`, and migrate it to the current format.

        Args:
            read_only: Work on a private temporary copy, which refuses writes. Nothing at `path` changes.
            check_integrity: Read the whole file first, and raise CasebookDamagedError if it is corrupt.
        """
        self.path = path
        self._read_only = read_only
        self._lock = threading.RLock()
        self._writing_thread: int | None = None
        self._idle_readers: deque[sqlite3.Connection] | None = None if read_only else deque()
        if not path.stat().st_size:  # SQLite would take this for a new database, and discard its log.
            raise _build_damage_error(path)
        with self._report_errors(), ExitStack() as on_error:
            self._connection = sqlite3.connect("" if read_only else path, isolation_level=None, check_same_thread=False)
            on_error.callback(self._connection.close)
            if read_only:
                _load_copy(path, self._connection)
            version = read_format_version(self._connection, path)
            if check_integrity and self._connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
                raise _build_damage_error(path)
            if not read_only:
                self._connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;"
                )
            migrate(self._connection, version)
            self._connection.executescript(f"PRAGMA foreign_keys = ON; PRAGMA query_only = {read_only:d};")
            self._connection.row_factory = sqlite3.Row
            on_error.pop_all()

    @contextmanager
    def _report_errors(self) -> Iterator[None]:
        try:
            with _translate_errors(self.path):
                yield
        except CasebookDamagedError:
            self.mark_damaged()
            raise

    def mark_damaged(self) -> None:
        """Leave a marker file, so that the next start checks the whole casebook however large it is."""
        if not self._read_only:
            with suppress(OSError):
                get_sidecar_path(self.path, "-damaged").touch()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Begin a transaction, or join the one that this thread has begun."""
        with self._lock, self._report_errors():
            if self._connection.in_transaction:
                yield self._connection
                return
            with self._connection:  # commits, or rolls back
                self._connection.execute("BEGIN IMMEDIATE")
                self._writing_thread = threading.get_ident()
                try:
                    yield self._connection
                finally:
                    self._writing_thread = None

    def execute(self, statement: str, *parameters: object) -> list[sqlite3.Row]:
        """Run `statement` on the writing connection, and return its rows."""
        with self._lock, self._report_errors():
            return self._connection.execute(statement, parameters).fetchall()

    def fetch_all(self, query: str, *parameters: object) -> list[sqlite3.Row]:
        """Return the rows of `query`, which sees what is committed and the changes of this thread's transaction."""
        if (readers := self._idle_readers) is None or self._writing_thread == threading.get_ident():
            return self.execute(query, *parameters)
        with self._report_errors():
            try:
                reader = readers.pop()
            except IndexError:
                reader = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
                reader.execute("PRAGMA query_only = 1")
                reader.row_factory = sqlite3.Row
            try:
                return reader.execute(query, parameters).fetchall()
            finally:
                readers.append(reader)

    def fetch_values(self, query: str, *parameters: object) -> list[Any]:
        """Return the first column of each row."""
        return [row[0] for row in self.fetch_all(query, *parameters)]

    def insert(self, table: str, columns: Mapping[str, object]) -> int:
        """Insert a row of `columns` into `table`, and return its row ID."""
        query = f"INSERT INTO {table} ({_join_names(columns)}) VALUES ({', '.join('?' * len(columns))})"
        with self.transaction() as connection:
            return connection.execute(query, list(columns.values())).lastrowid or 0

    def update(self, table: str, row_id: int, columns: Mapping[str, object]) -> None:
        """Set `columns` in the row of `table` whose ID is `row_id`."""
        query = f"UPDATE {table} SET ({_join_names(columns)}) = ({', '.join('?' * len(columns))}) WHERE id = ?"
        with self.transaction() as connection:
            connection.execute(query, [*columns.values(), row_id])

    def truncate_log(self) -> None:
        """Empty the write-ahead log, which still holds the content of deleted rows."""
        self.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def copy_to(self, path: Path) -> None:
        """Write a consistent copy to `path`. It uses a second connection, so other threads are not blocked."""
        with (
            _translate_errors(self.path),
            closing(sqlite3.connect(self.path)) as source,
            closing(sqlite3.connect(path)) as target,
        ):
            source.backup(target)

    def close(self) -> None:
        with self._lock:
            readers, self._idle_readers = self._idle_readers, None
            for connection in (*(readers or ()), self._connection):
                connection.close()


def _join_names(columns: Mapping[str, object]) -> str:
    """Quote the column names, which come from the file itself when a backup's rows are copied."""
    return ", ".join('"' + name.replace('"', '""') + '"' for name in columns)
