"""The files that a job leaves for its user, or for `scrapy dispatch`, to fetch."""

import json
from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum

from pydantic import TypeAdapter

from sitespiders.formats.feed_values import offer_to_record
from sitespiders.items import FIELDS, Offer
from sitespiders.outcomes import SiteOutcome

# Under logs/PROJECT/. Scrapyd serves all of that, and deletes only from the spiders' folders.
FOLDER = "results"
OFFERS = "offers.jl"
OUTCOME = "outcome.json"
DISPATCHED = "dispatch-"

_TWIN = "#twin"


class State(StrEnum):
    RUNNING = "running"
    OK = "ok"
    FAILED = "failed"
    CANCELLED = "cancelled"


@dataclass
class JobOutcome:
    state: State
    # Why the job itself broke. One that failed without an error could read none of its shops.
    error: str | None = None
    sites: list[SiteOutcome] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    updated: datetime = field(default_factory=lambda: datetime.now(UTC))

    def to_json(self) -> bytes:
        data = _OUTCOME.dump_python(self)
        return json.dumps(data, indent=2, default=datetime.isoformat).encode() + b"\n"

    @staticmethod
    def from_json(data: bytes) -> "JobOutcome":
        return _OUTCOME.validate_python(json.loads(data))


_OUTCOME = TypeAdapter(JobOutcome)
_OFFER = TypeAdapter(Offer)


def offer_line(offer: Offer, with_identity: bool) -> bytes:
    """A line of a JSON Lines feed. History needs the part of an identity that feeds leave out."""
    record = offer_to_record(offer) | ({_TWIN: offer.twin} if with_identity and offer.twin else {})
    return json.dumps(record, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def offer_of(line: bytes) -> Offer:
    record = dict(json.loads(line))
    fields = {name: record.pop(name) for name in FIELDS if name in record}
    return _OFFER.validate_python(fields | {"twin": record.pop(_TWIN, ""), "extra": record})
