"""The words and figures about a price list that the terminal and the reports share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from sitespiders.comparison.matching import NearMiss
from sitespiders.comparison.price_list.lines import Action, CheckedLine, Verdict
from sitespiders.comparison.products import Comparison, Match, RankedOffer
from sitespiders.comparison.report import wording
from sitespiders.comparison.report.wording import ESTIMATE, Tone, cost, money


class Tally(NamedTuple):
    label: str
    lines: int
    tone: Tone


class ActionGroup(NamedTuple):
    heading: str
    tone: Tone
    # Each line with what happened to it, the largest sums first.
    entries: list[tuple[CheckedLine, str]]


_VERDICTS: dict[Verdict, tuple[str, Tone]] = {
    Verdict.DEARER: ("A rival is cheaper", "bad"),
    Verdict.LEVEL: ("Level with a rival", "plain"),
    Verdict.CHEAPER: ("You are cheapest", "good"),
    Verdict.NO_RIVAL: ("No sound rival", "plain"),
    Verdict.NOT_COMPARED: ("Not compared", "plain"),
    Verdict.NO_MATCH: ("Matched nothing", "plain"),
    Verdict.INCOMPLETE: ("Not known", "warn"),
}
_ACTIONS: dict[Action, tuple[str, Tone]] = {
    Action.NEWLY_UNDERCUT: ("Newly undercut", "bad"),
    Action.RIVAL_SOLD_OUT: ("A rival sold out", "warn"),
    Action.ROOM_TO_RAISE: ("Room to raise", "good"),
    Action.BELOW_FLOOR: ("Priced below your floor", "warn"),
}


def tally(lines: Sequence[CheckedLine]) -> list[Tally]:
    """Count the lines of each verdict. Every line is in exactly one count."""
    counts = Counter(line.status for line in lines)
    return [
        Tally(label, counts[verdict], tone if counts[verdict] else "plain")
        for verdict, (label, tone) in _VERDICTS.items()
        if counts[verdict] or verdict is Verdict.DEARER
    ]


def group_actions(comparison: Comparison) -> list[ActionGroup]:
    groups = []
    for action, (heading, tone) in _ACTIONS.items():
        lines = [line for line in comparison.price_list or () if action in line.actions]
        lines.sort(key=lambda line: abs(line.gap or Decimal(0)), reverse=True)
        entries = [(line, describe_action(line, action, comparison.currency)) for line in lines]
        groups += [ActionGroup(heading, tone, entries)] if entries else []
    return groups


def describe_action(line: CheckedLine, action: Action, currency: str | None) -> str:
    rival = line.cheapest
    none = "no other could be read" if line.unread_rivals else "no rival is left"
    now = f"{rival.shop} asks {cost(rival, currency)}" if rival else none
    if action is Action.RIVAL_SOLD_OUT:
        return f"{sold_out(line, currency)}; {now}"
    if action is Action.BELOW_FLOOR:
        return line.suggestion.why
    return "; ".join(filter(None, (now, previous(line, currency, only_if_changed=True))))


def sold_out(line: CheckedLine, currency: str | None) -> str:
    return ", ".join(
        f"{ranked.shop} {'sold out' if line.at(ranked.offer.site) else 'no longer lists it'}"
        f" (was {cost(ranked, currency)})"
        for ranked in line.sold_out
    )


def previous(line: CheckedLine, currency: str | None, only_if_changed: bool = False) -> str:
    """Say what the cheapest rival asked before this run, and who that was if it is another."""
    before, now = line.previous_cheapest, line.cheapest
    if before is None:
        return ""
    if now and now.total == before.total:
        return "" if only_if_changed else "unchanged"
    is_same_shop = now and now.offer.site == before.offer.site
    return f"was {cost(before, currency)}{'' if is_same_shop else f' at {before.shop}'}"


def name_with_sku(line: CheckedLine) -> str:
    own = line.own
    return f"{own.sku} {own.label}" if own.sku and own.sku != own.label else own.label


def own_cost(line: CheckedLine, currency: str | None) -> str:
    if line.total is not None:
        return money(line.total, currency)
    return money(line.own.price, line.own.currency) if line.own.price else "no price"


def own_price(line: CheckedLine, currency: str | None) -> str:
    """Format the price as the list has it, which is what a suggestion would replace."""
    own = line.own
    return money(own.price, own.get_currency(currency)) if own.price else "no price"


def suggested(line: CheckedLine) -> str:
    suggestion = line.suggestion
    return money(suggestion.price, suggestion.currency) if suggestion.price else ""


def price_change(line: CheckedLine, currency: str | None) -> str:
    """Format the user's price, and the suggestion if that is another."""
    differs = line.suggestion.price not in (None, line.own.price)
    return own_price(line, currency) + (f" → {suggested(line)}" if differs else "")


def position(line: CheckedLine) -> str:
    return f"position {line.position} of {len(line.rival_totals) + 1}" if line.position else ""


def margin(share: Decimal | None) -> str:
    return "" if share is None else f"margin {share}%".replace("-", "−")


def gap(line: CheckedLine, currency: str | None) -> tuple[str, str]:
    """Format the gap to the cheapest rival, as an amount and as a percentage of the rival's."""
    if line.gap is None:
        return "", ""
    share = f"{line.gap_percent:+}%".replace("-", "−") if line.gap else ""
    is_estimate = bool(line.cheapest and line.cheapest.estimated_shipping)
    return f"{ESTIMATE} " * is_estimate + money(line.gap, currency, signed=True), share


def gap_tone(line: CheckedLine) -> Tone:
    return "plain" if not line.gap else "bad" if line.gap > 0 else "good"


def list_doubtful(line: CheckedLine) -> list[tuple[RankedOffer, Match]]:
    pairs = zip(line.rivals, line.matches, strict=True)
    return [(ranked, match) for ranked, match in pairs if match.is_doubtful]


def near_miss(miss: NearMiss) -> str:
    offer = miss.offer
    price = f", {money(offer.price, offer.currency)}" if offer.price else ""
    return f"{offer.full_name} ({offer.shop or offer.site}{price}): {miss.reason}"


def why_unsound(ranked: RankedOffer) -> str:
    """Say why an offer that is ranked is no rival."""
    return next(wording.caveats(ranked)).text.partition(":")[0]


def unread_shops(line: CheckedLine, comparison: Comparison) -> str:
    """Name the shops that may sell the line's product unseen, each with the reason."""
    return ", ".join(
        f"{outcome.shop or outcome.site} ({wording.unread_status(outcome)})"
        for outcome in comparison.sites
        if outcome.site in line.unread_sites
    )


def footnotes(comparison: Comparison) -> Iterator[str]:
    """Yield the notes on any comparison, and then those on its price list."""
    yield from wording.footnotes(comparison)
    matches = (
        (ranked.match for ranked in comparison.offers)
        if comparison.price_list is None
        else (match for line in comparison.price_list for match in line.matches)
    )
    if any(match and match.pair for match in matches):
        yield "If a doubtful match is right, run its command with `same` in place of `different`."
    if not (lines := comparison.price_list):
        return
    if wording.is_of_saved_offers(comparison):
        yield wording.FEED_NOTE
    own, currency = [line.own for line in lines if line.own.price], comparison.currency
    if currency and any(not (line.currency or line.sign) for line in own):
        yield f"Your list names no currency, so its prices are taken to be in {currency}."
    if any(line.shipping is None for line in own):
        yield "Your prices have no shipping added, unless the list gives it."
    if any(line.cost and line.vat is None for line in own):
        yield "Margins take your prices to hold no tax. If they do, give --vat or a vat column."
    if any(line.previous_cheapest for line in lines):
        yield "“Was” is the cheapest rival as the shops were last read before this."
    yield from comparison.own_table.notes if comparison.own_table else ()
