"""Migrates a store to the current schema. A released script in versions/ is never edited.

Alembic is slow to import, so this is imported only when a store is behind.
"""

import threading
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from sitespiders.history.location import HistoryError

# Alembic keeps the running migration in module globals.
_one_at_a_time = threading.Lock()


def upgrade(connection: Connection, revision: str | None) -> None:
    """Migrate from `revision`, inside the connection's transaction."""
    with _one_at_a_time, TemporaryDirectory() as folder:
        _unpack_scripts(Path(folder))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", folder.replace("%", "%%"))
        known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
        if revision is not None and revision not in known:
            raise HistoryError(
                f"its schema {revision!r} is from a newer release of sitespiders, or from "
                "another program; upgrade sitespiders or set HISTORY_URL to another database"
            )
        command.upgrade(config, "head")


def _unpack_scripts(folder: Path) -> None:
    """Alembic reads real files only, and ours may be in a zipped egg."""
    scripts = files("sitespiders.history.migrations")
    (folder / "env.py").write_bytes((scripts / "env.py").read_bytes())
    (folder / "versions").mkdir()
    for script in (scripts / "versions").iterdir():
        if script.name.endswith(".py"):
            (folder / "versions" / script.name).write_bytes(script.read_bytes())
