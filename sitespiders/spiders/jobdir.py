"""Refuse a JOBDIR that another release left unfinished.

Scrapy pickles a job's requests and state, with the paths and fields of our classes, so only the
release that began a job can resume it.
"""

from pathlib import Path

from sitespiders import __version__
from sitespiders.errors import InputError
from sitespiders.formats.files import read_text, write_file

MARKER = "sitespiders.version"


def claim_jobdir(folder: Path) -> None:
    """Mark `folder` as this release's, unless it holds another's unfinished job."""
    if folder.is_file():
        raise InputError("JOBDIR must be a folder", folder)
    marker = folder / MARKER
    version = read_text(marker).strip() if marker.exists() else None
    if version == __version__:
        return
    if _has_queued_requests(folder):
        release = f"sitespiders {version}" if version else "an earlier release of sitespiders"
        raise InputError(
            f"JOBDIR holds an unfinished job from {release}, which this one can't resume. "
            "Finish it with that release, or name another folder to start again",
            folder,
        )
    try:
        (folder / "spider.state").unlink(missing_ok=True)  # a finished job's, which a new one drops
    except OSError as error:
        raise InputError(f"JOBDIR can't be written: {error.strerror}", folder) from error
    write_file(marker, f"{__version__}\n")


def _has_queued_requests(folder: Path) -> bool:
    """Are any queue files left? Scrapy deletes those of a queue that has run empty."""
    return any(path.is_file() for path in folder.glob("requests.queue/*/**/*"))
