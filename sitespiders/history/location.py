"""Where history is kept. Every crawl asks, so this imports nothing heavy."""

from platformdirs import user_data_path
from scrapy.settings import BaseSettings

from sitespiders.errors import InputError


def get_history_url(settings: BaseSettings) -> str | None:
    """The store's SQLAlchemy URL, or None when history is off."""
    url = settings.get("HISTORY_URL")
    if url is None:
        return f"sqlite:///{user_data_path('sitespiders', appauthor=False) / 'history.sqlite'}"
    return str(url).strip() or None


def require_history_url(settings: BaseSettings) -> str:
    url = get_history_url(settings)
    if url is None:
        raise HistoryError("this command needs history, which an empty HISTORY_URL turns off")
    return url


class HistoryError(InputError):
    """The store at HISTORY_URL can't be used. The message says why, and holds no password."""
