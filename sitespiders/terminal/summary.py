"""The line for each shop that ends every run."""

from collections.abc import Sequence

from sitespiders.formats.feed_values import make_printable
from sitespiders.outcomes import SiteOutcome

_FAILED_PAGES_SHOWN = 20


def summary_lines(outcomes: Sequence[SiteOutcome], problems: Sequence[str] = ()) -> list[str]:
    width = max((len(outcome.site) for outcome in outcomes), default=0)
    lines = []
    for outcome in outcomes:
        lines.append(f"{outcome.site:{width}}  {counts(outcome)}  {outcome.status_text}".rstrip())
        lines += _failed_pages(outcome)
    return [make_printable(line) for line in (*lines, *problems)]


def counts(outcome: SiteOutcome) -> str:
    offers = f"{outcome.offers:5} offer{' ' if outcome.offers == 1 else 's'}"
    pages = f"{outcome.pages:4} page{' ' if outcome.pages == 1 else 's'}"
    return f"{offers} {pages} {outcome.seconds:6.1f} s"


def _failed_pages(outcome: SiteOutcome) -> list[str]:
    pages = outcome.failed_pages
    if len(pages) == 1:
        return [f"    {pages[0].url}"]
    lines = [f"    {page.url} ({page.cause})" for page in pages[:_FAILED_PAGES_SHOWN]]
    if len(pages) > _FAILED_PAGES_SHOWN:
        lines.append(f"    and {len(pages) - _FAILED_PAGES_SHOWN} more; a .json REPORT lists all")
    return lines
