"""Database connections, transactions and bulk writes, for SQLite and PostgreSQL.

Every wait has a time limit, the schema is migrated on connecting, and writers take turns.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import (
    URL,
    Column,
    ColumnElement,
    Connection,
    Dialect,
    Engine,
    NullPool,
    Table,
    Text,
    TypeDecorator,
    create_engine,
    inspect,
    make_url,
)
from sqlalchemy.exc import ArgumentError, SQLAlchemyError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import SQLCompiler
from sqlalchemy.sql.functions import FunctionElement

from sitespiders.history.location import HistoryError
from sitespiders.history.schema import REVISION, create_tables, make_storable

CONNECT_SECONDS = 5
LOCK_SECONDS = 20
# Any number that other programs are unlikely to lock. Every release must use the same.
_WRITERS_LOCK = 0x5173_5B1D_E125
_SQLITE_CACHE_KB = 32_000
_EXAMPLES = "sqlite:///history.sqlite or postgresql://user:password@host/database"


@contextmanager
def connect(url: str) -> Iterator[Connection]:
    """A connection to the store, which is created or migrated first if need be."""
    address = _address(url)
    try:
        if address.drivername == "sqlite":
            Path(address.database or "").parent.mkdir(parents=True, exist_ok=True)
        with _engine(address).connect() as connection:
            _bring_up_to_date(connection)
            yield connection
    except (SQLAlchemyError, OSError, HistoryError) as error:
        cause = str(getattr(error, "orig", None) or error).strip().partition("\n")[0]
        raise HistoryError(f"history at {redact_url(url)} can't be used: {cause}") from None


@contextmanager
def transaction(url: str) -> Iterator[Connection]:
    """One transaction, during which no other crawl writes."""
    with connect(url) as connection:
        _lock(connection)
        yield connection
        connection.commit()


def is_missing_file(url: str) -> bool:
    """Is this an SQLite file that nothing has made yet? Looking at history must not make it."""
    address = _address(url)
    try:
        return address.drivername == "sqlite" and not Path(address.database or "").exists()
    except OSError:
        return False


def redact_url(url: str) -> str:
    """The store's place without its secrets, which may also stand among the parameters."""
    address = _address(url)
    if address.drivername == "sqlite":
        return str(address.database)
    return address.set(drivername="postgresql", query={}).render_as_string(hide_password=True)


def _address(url: str) -> URL:
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        raise HistoryError(f"HISTORY_URL is not a database URL, such as {_EXAMPLES}") from None
    backend = address.get_backend_name()
    if backend == "sqlite" and address.database not in (None, "", ":memory:") and not address.host:
        return URL.create("sqlite", database=str(Path(address.database or "").expanduser()))
    if backend not in ("postgresql", "postgres"):
        raise HistoryError(f"HISTORY_URL must name an SQLite file or PostgreSQL: {_EXAMPLES}")
    if url.partition("?")[0].count("@") > 1:
        # The rest of the password would be taken for the host, and shown as that.
        raise HistoryError("HISTORY_URL holds more than one @; write %40 in a name or password")
    return address.set(drivername="postgresql+psycopg")


@lru_cache(maxsize=8)
def _engine(address: URL) -> Engine:
    """Without a pool, an engine holds only compiled statements: nothing to close or go stale."""
    if address.drivername == "sqlite":
        options: dict[str, Any] = {"timeout": LOCK_SECONDS, "isolation_level": None}
    else:
        bounds = {
            "connect_timeout": CONNECT_SECONDS,
            "keepalives_idle": CONNECT_SECONDS,
            "tcp_user_timeout": LOCK_SECONDS * 1000,
        }
        options = {name: value for name, value in bounds.items() if name not in address.query}
    return create_engine(address, poolclass=NullPool, connect_args=options)


def _lock(connection: Connection) -> None:
    if connection.dialect.name == "sqlite":
        # Room for the pages that a batch changes, which would otherwise be written many times.
        connection.exec_driver_sql(f"PRAGMA cache_size = -{_SQLITE_CACHE_KB}")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        return
    connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{LOCK_SECONDS}s'")
    # A node that loses its network while writing must not keep the others out.
    connection.exec_driver_sql(f"SET LOCAL idle_in_transaction_session_timeout = '{LOCK_SECONDS}s'")
    connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_WRITERS_LOCK})")


def _bring_up_to_date(connection: Connection) -> None:
    if _revision(connection) == REVISION:
        return
    # An open transaction would hold a lock on the version, which another crawl may be changing.
    connection.rollback()
    _lock(connection)
    revision = _revision(connection)
    if revision is None:
        create_tables(connection)
    elif revision != REVISION:
        from sitespiders.history.migrations import upgrade

        upgrade(connection, revision)
    connection.commit()


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


Item = TypeVar("Item")

# Well under the number of parameters that either database takes in one statement.
_CHUNK = 500


def split_into_chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + _CHUNK] for start in range(0, len(items), _CHUNK))


class _InJsonList(FunctionElement[bool]):
    inherit_cache = True


@compiles(_InJsonList)
def _compile_in_json_list(test: _InJsonList, compiler: SQLCompiler, **options: Any) -> str:
    column, values = (compiler.process(part, **options) for part in test.clauses)
    if compiler.dialect.name == "sqlite":
        return f"{column} IN (SELECT value FROM json_each({values}))"
    kind = next(iter(test.clauses)).type.compile(compiler.dialect)
    return f"{column} = ANY(ARRAY(SELECT json_array_elements_text({values}::json)::{kind}))"


def column_in(column: Column[Item], values: Iterable[Item]) -> ColumnElement[bool]:
    """As `column.in_(values)`, but with one parameter for any number of them, which costs less."""
    return _InJsonList(column, json.dumps(list(values)))


def upsert(
    connection: Connection,
    table: Table,
    names: Sequence[str],
    rows: Sequence[Sequence[Any]],
    key: Sequence[str] = (),
    only_if: str = "TRUE",
) -> None:
    """Insert rows of the named columns. Where the key is taken, update `only_if` that SQL holds.

    Values go straight to the driver, many rows to a statement. SQLAlchemy's work on each row costs
    more than SQLite's, and every statement hands the GIL to the crawl and waits to get it back.
    """
    if not rows:
        return
    key = key or table.primary_key.columns.keys()
    changes = (f"{name} = excluded.{name}" for name in names if name not in key)
    update = f"ON CONFLICT ({', '.join(key)}) DO UPDATE SET {', '.join(changes)} WHERE {only_if}"
    # A column that is left out is NULL too.
    given = {
        name: values
        for name, values in zip(names, zip(*rows, strict=True), strict=True)
        if values[0] is not None or values.count(None) < len(values)
    }
    names = list(given)
    marks = ["?" if connection.dialect.name == "sqlite" else "%s"] * len(names)
    insert = f"INSERT INTO {table.name} ({', '.join(names)})"
    columns = (_for_driver(table.c[name], given[name], connection.dialect) for name in names)
    # PostgreSQL refuses a statement that has a key twice.
    key_of = itemgetter(*map(names.index, key))
    last_of_each = {key_of(row): row for row in zip(*columns, strict=True)}
    for chunk in split_into_chunks(list(last_of_each.values())):
        values = ", ".join([f"({', '.join(marks)})"] * len(chunk))
        connection.exec_driver_sql(f"{insert} VALUES {values} {update}", tuple(chain(*chunk)))


def _for_driver(column: Column[Any], values: Sequence[Any], dialect: Dialect) -> Iterable[Any]:
    if isinstance(column.type, TypeDecorator):
        convert = column.type.process_bind_param
        return [value if value is None else convert(value, dialect) for value in values]
    if isinstance(column.type, Text) and not "".join(filter(None, values)).isprintable():
        return map(make_storable, values)
    return values
