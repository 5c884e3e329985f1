"""The watch with `against`, which tells of the lines of a price list that are newly undercut."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from sitespiders.comparison.price_list.lines import CheckedLine, Verdict
from sitespiders.comparison.products import Comparison
from sitespiders.comparison.report import price_list_wording as words
from sitespiders.comparison.report.wording import cost, count, moment, sureness
from sitespiders.history.alerts import outbox
from sitespiders.history.alerts.conditions import AlertState
from sitespiders.history.alerts.messages import NAME_LENGTH, to_single_line
from sitespiders.history.alerts.watcher import Watcher

# Part of the stored key, so it must never change.
_RULE = "undercut"


class PriceListWatcher(Watcher):
    """Remembers for each line whether its undercut has been told, and its cheapest rival's cost."""

    def list_rules(self) -> list[str]:
        return [_RULE]

    def observe_lines(self, comparison: Comparison) -> str:
        """Store the alerts that a checked list calls for. Returns a note on the list."""
        lines = comparison.price_list or []
        keys, at = _list_identities(lines), comparison.made_at
        for target in self.targets:
            with outbox.open_memory(self.url, self._subscription(_RULE, target)) as memory:
                for key, line in zip(keys, lines, strict=True):
                    if not memory.is_newer(key, at):
                        memory.put(key, at, *_judge(line, comparison, memory.get(key)))
        rivalled = sum(bool(line.cheapest) for line in lines)
        undercut = sum(line.status is Verdict.DEARER for line in lines)
        watched = count(len(lines), "line")
        return f"watching {watched}: {rivalled:,} with a rival, {undercut:,} undercut"


def _list_identities(lines: Sequence[CheckedLine]) -> list[str]:
    """Name each line by its SKU, or else its label, so that it may move within the list."""
    earlier: Counter[str] = Counter()
    identities = []
    for line in lines:
        name = line.own.sku or line.own.label
        earlier[name] += 1
        text = f"{name}\0{earlier[name]}".encode(errors="replace")
        identities.append(f"line:{blake2b(text, digest_size=16).hexdigest()}")
    return identities


def _judge(
    line: CheckedLine, comparison: Comparison, memory: AlertState | None
) -> tuple[AlertState, str | None]:
    """Return the state to store next, and the alert, if any.

    The rival's cost is kept in its own currency, so that a change of rates is no news.
    """
    offer = line.cheapest and line.cheapest.offer
    asked = offer.price + (offer.shipping or 0) if offer and offer.price else None
    currency = offer.currency if offer else None
    if line.status is not Verdict.DEARER:
        # While the shop that undercut it can't be read, nothing says that it has stopped.
        is_unsure = line.unread_rivals or line.status is Verdict.NOT_COMPARED
        return memory if memory and is_unsure else AlertState(True, asked, currency), None
    if memory is None:
        is_news = line.is_newly_undercut
    elif not memory.armed:
        return memory, None
    elif memory.price and asked and memory.currency == currency and asked >= memory.price:
        return AlertState(True, asked, currency), None  # the user's price rose, or a rate moved
    else:
        is_news = True
    return AlertState(False, asked, currency), _alert_text(line, comparison) if is_news else None


def _alert_text(line: CheckedLine, comparison: Comparison) -> str:
    rival, currency = line.sound_rivals[0], comparison.currency
    before = words.previous(line, currency, only_if_changed=True)
    title = (rival.offer.full_name or "")[:NAME_LENGTH]
    advice = f"; suggested {price}" if (price := words.suggested(line)) else ""
    lines = (
        f"{words.name_with_sku(line)[:NAME_LENGTH]}: undercut by {rival.shop}",
        f"{cost(rival, currency)}{f' ({before})' if before else ''} against your "
        f"{words.own_cost(line, currency)}{advice}",
        f"“{title}”, {sureness(line.get_match(rival)).text}, "
        f"seen {moment(rival.offer.seen_at or comparison.made_at)}",
        rival.link or rival.offer.url,
    )
    return "\n".join(map(to_single_line, lines))
