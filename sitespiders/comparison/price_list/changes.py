"""What changed for each line since its rivals were last read, and whose price we lack today."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sitespiders.comparison.matching import Overrides
from sitespiders.comparison.price_list.lines import CheckedLine, Verdict
from sitespiders.comparison.price_list.rivals import find_more_offers, is_unread
from sitespiders.comparison.products import RankedOffer, Standing
from sitespiders.comparison.ranking import ComparisonOptions, is_used, judge, rank
from sitespiders.items import Offer, offer_key
from sitespiders.outcomes import ListOutcome, SiteOutcome, Status
from sitespiders.urls import site_and_port


@dataclass(frozen=True)
class PreviousOffers:
    """The offers as the history last had them before this run."""

    # Those that this run found too, by the `offer_key` that they have now.
    found: Mapping[str, Offer] = field(default_factory=dict)
    # Those that it didn't find, and that weren't known to be gone when it began.
    absent: Sequence[Offer] = ()
    # The `offer_key`s of the absent ones that a whole read of their shop has missed since.
    missed: frozenset[str] = frozenset()


def find_sighting_times(offers: Sequence[Offer]) -> dict[str, datetime]:
    """Return, by `offer_key`, when the run that last saw each offer first saw it.

    One run sees an offer once for each query that finds it, and merged feeds hold several runs.
    """
    latest: dict[tuple[str, str | None], datetime] = {}
    for offer in offers:
        if offer.seen_at:
            sighting = offer_key(offer), offer.query
            latest[sighting] = max(offer.seen_at, latest.get(sighting, offer.seen_at))
    times: dict[str, datetime] = {}
    for (key, _), seen_at in latest.items():
        times[key] = min(seen_at, times.get(key, seen_at))
    return times


def add_changes(
    lines: Sequence[CheckedLine],
    past: PreviousOffers,
    outcomes: Sequence[SiteOutcome],
    options: ComparisonOptions,
    overrides: Overrides | None,
) -> None:
    """Give each line its previous cheapest rival, what has changed, and its unread rivals."""
    by_site = {outcome.site: outcome for outcome in outcomes}
    absent = [
        [offer for offer in offers if _was_asked(line, by_site.get(offer.site))]
        for line, offers in zip(lines, find_more_offers(lines, past.absent, overrides), strict=True)
    ]
    earlier = [_rank_earlier(*pair, past, options) for pair in zip(lines, absent, strict=True)]
    # Once the list has been checked before, a rival that a line never had is news too.
    was_checked = 2 * sum(map(bool, earlier)) > sum(bool(line.rivals) for line in lines)
    was_looked_up = any(isinstance(outcome, ListOutcome) for outcome in outcomes)
    for line, before in zip(lines, earlier, strict=True):
        sound = [ranked for ranked in before if ranked.is_sound_rival]
        line.previous_cheapest = cheapest = next(iter(sound), None)
        if line.status is Verdict.DEARER and (before or was_checked):
            line.is_newly_undercut = not cheapest or (cheapest.total or 0) >= (line.total or 0)
        unread = _find_unsure_shops(line, by_site, has_past=bool(before))
        unread += (ranked.shop for ranked in line.rivals if _lacks_only_a_rate(ranked))
        unread += () if was_looked_up else _list_absent_hosts(line)
        competing = {ranked.offer.site for ranked in line.sound_rivals}
        for ranked in sound:
            if (site := ranked.offer.site) not in competing:
                competing.add(site)
                if _is_price_unknown(line, ranked, by_site.get(site), past):
                    unread.append(ranked.shop)
                elif (today := line.at(site)) is None or today.is_sold_out:
                    line.sold_out.append(ranked)
        line.unread_rivals = list(dict.fromkeys(unread))


def _was_asked(line: CheckedLine, outcome: SiteOutcome | None) -> bool:
    return not (isinstance(outcome, ListOutcome) and line.own.line in outcome.unasked_lines)


def _has_address(line: CheckedLine, outcome: SiteOutcome) -> bool:
    return isinstance(outcome, ListOutcome) and line.own.line in outcome.addressed_lines


def _list_absent_hosts(line: CheckedLine) -> list[str]:
    """List the hosts of the line's addresses from which it has no offer."""
    offers = [ranked.offer for ranked in line.rivals]
    present = {name for offer in offers for name in (offer.site, site_and_port(offer.url))}
    return [host for host in map(site_and_port, line.own.urls) if host not in present]


def _rank_earlier(
    line: CheckedLine, absent: list[Offer], past: PreviousOffers, options: ComparisonOptions
) -> list[RankedOffer]:
    """Rank the line's offers as they were. Each is the last that we knew of it, however old."""
    keys = (offer_key(ranked.offer) for ranked in line.rivals)
    offers = [*(past.found[key] for key in keys if key in past.found), *absent]
    options = replace(options, newest=None, trends={})
    ranked = rank(offers, options)
    return judge(ranked, options, line.total) if any(r.suspicious for r in ranked) else ranked


def _find_unsure_shops(
    line: CheckedLine, outcomes: Mapping[str, SiteOutcome], has_past: bool
) -> list[str]:
    """Name the failed shops that show the product in doubt, or may have it.

    Any may if the line has no history, and otherwise those where the list gives its address.
    """
    return [
        outcome.shop or site
        for site, outcome in outcomes.items()
        if not outcome.is_complete and is_unread(line.own, outcome)
        for today in [line.at(site)]
        if (_is_unreadable(today) if today else not has_past or _has_address(line, outcome))
    ]


def _is_price_unknown(
    line: CheckedLine, earlier: RankedOffer, outcome: SiteOutcome | None, past: PreviousOffers
) -> bool:
    """Tell whether a shop that competed before, and doesn't now, may only have gone unread."""
    if today := line.at(earlier.offer.site):
        return _is_unreadable(today)
    if outcome is None or outcome.status is Status.UNKNOWN:
        return offer_key(earlier.offer) not in past.missed
    return is_unread(line.own, outcome)


def _lacks_only_a_rate(ranked: RankedOffer) -> bool:
    """Tell whether an offer would compete if we knew its currency, or a rate for it."""
    return ranked.standing is Standing.NO_RATE and not (ranked.is_sold_out or is_used(ranked.offer))


def _is_unreadable(ranked: RankedOffer) -> bool:
    has_no_price = ranked.standing is Standing.NO_PRICE and not ranked.is_sold_out
    return has_no_price or bool(ranked.offer.doubt)
