"""A checked price list as text for a terminal or a pipe."""

from collections.abc import Iterator

from rich.style import Style
from rich.text import Text

from sitespiders.comparison.price_list.lines import CheckedLine
from sitespiders.comparison.products import Match, RankedOffer
from sitespiders.comparison.report import price_list_wording as words
from sitespiders.comparison.report import wording
from sitespiders.terminal.layout import MAX_SHOP_WIDTH, STYLES, Layout, cell, fitted, right_aligned

MAX_ACTIONS = 20  # of each kind


class PriceListTable(Layout):
    def lines(self, lines: list[CheckedLine]) -> Iterator[Text]:
        yield from self._actions()
        headings = ("Your product", "Yours", "Cheapest", "Shop", "Gap", "")
        if matched := [line for line in lines if line.rivals]:
            yield self._columns(*(cell(heading, "bold") for heading in headings))
            yield Text("─" * self.width, "dim")
        for line in matched:
            yield from self._line(line)
            yield Text()
        if unmatched := [line for line in lines if not line.rivals]:
            yield self._rule(f"Matched nothing: {wording.count(len(unmatched), 'line')}")
            for line in unmatched:
                yield from self._unmatched(line)
            yield Text()
        counts = (cell(f"{t.label}: {t.lines:,}", STYLES[t.tone]) for t in words.tally(lines))
        yield from self._packed(cell(wording.count(len(lines), "line"), "bold"), counts)

    def _actions(self) -> Iterator[Text]:
        for group in words.group_actions(self.comparison):
            yield self._rule(f"{group.heading}: {wording.count(len(group.entries), 'line')}")
            for line, what in group.entries[:MAX_ACTIONS]:
                change = cell(f"  {words.price_change(line, self.currency)}", STYLES[group.tone])
                name = cell(words.name_with_sku(line), "bold")
                yield fitted(name, max(self.width - change.cell_len, 10)) + change
                yield from self._packed(Text(), [cell(what)])
            if more := len(group.entries[MAX_ACTIONS:]):
                yield Text(f"and {more:,} more; --report has them all", "dim")
            yield Text()

    def _line(self, line: CheckedLine) -> Iterator[Text]:
        rival, tone = line.cheapest, STYLES[words.gap_tone(line)]
        yield from self._wrapped(cell(words.name_with_sku(line), "bold"))
        yield self._columns(
            Text(f"  line {line.own.line}", "dim"),
            cell(words.own_cost(line, self.currency)),
            cell(wording.cost(rival, self.currency) if rival else "none"),
            self._shop(rival, MAX_SHOP_WIDTH) if rival else Text(),
            *(cell(part, tone) for part in words.gap(line, self.currency)),
        )
        before = words.previous(line, self.currency)
        facts = [words.position(line), words.margin(line.margin_percent)]
        facts.append(before and f"cheapest {before}")
        yield from self._packed(Text(), map(cell, facts)) if any(facts) else ()
        yield from self._suggestion(line)
        for ranked, match in zip(line.rivals, line.matches, strict=True):
            if ranked is rival or match.is_doubtful:
                yield from self._match(ranked, match)
        sites = dict.fromkeys(ranked.offer.site for ranked in line.rivals)
        yield from self._packed(Text(), [self._shop_cell(r) for r in map(line.at, sites) if r])
        yield from self._unread_shops(line)
        if rival and rival.link and not self.console.is_terminal:
            yield Text("  ") + cell(rival.link, "dim")

    def _match(self, ranked: RankedOffer, match: Match) -> Iterator[Text]:
        sure = wording.sureness(match)
        title = cell(f"{ranked.shop}: “{ranked.offer.full_name or ranked.offer.url}”")
        yield from self._packed(Text(), [title, cell(sure.text, STYLES[sure.tone])])
        if command := wording.correction(match, self.comparison):
            yield self._command(command, 4)

    def _suggestion(self, line: CheckedLine) -> Iterator[Text]:
        suggestion, price = line.suggestion, words.suggested(line)
        verb = "keep" if suggestion.price == line.own.price else "charge"
        advice = cell(f"{verb} {price}", "bold") if price else Text("no suggestion")
        margin = words.margin(suggestion.margin_percent) if verb == "charge" else ""
        yield from self._packed(Text(), [advice + cell(f": {suggestion.why}"), cell(margin)])

    def _unmatched(self, line: CheckedLine) -> Iterator[Text]:
        own = f"line {line.own.line}, {words.own_cost(line, self.currency)}"
        yield from self._wrapped(cell(words.name_with_sku(line)) + Text(f" ({own})", "dim"))
        for miss in line.near_misses:
            yield from self._packed(Text(), [cell(f"near: {words.near_miss(miss)}", "dim")])
        yield from self._unread_shops(line)

    def _unread_shops(self, line: CheckedLine) -> Iterator[Text]:
        if shops := words.unread_shops(line, self.comparison):
            yield from self._packed(Text(), [cell(f"may still be sold by {shops}", "yellow")])

    def _shop_cell(self, ranked: RankedOffer) -> Text:
        unknown = (
            ranked.offer.price and ranked.offer.shipping is None and not ranked.estimated_shipping
        )
        cost = f" {wording.cost(ranked, self.currency)}{' + shipping' if unknown else ''}"
        label = Text.assemble(cell(ranked.shop, Style(dim=True, link=ranked.link)), (cost, "dim"))
        for mark in wording.caveats(ranked):
            label += Text(" ") + cell(f"({mark.text})", STYLES[mark.tone])
        return label

    def _columns(self, first: Text, own: Text, rival: Text, shop: Text, *gap: Text) -> Text:
        right = [
            right_aligned(own, 12),
            right_aligned(rival, 12),
            Text(" ") + fitted(shop, MAX_SHOP_WIDTH),
        ]
        rest = Text(" ").join([*right, right_aligned(gap[0], 12), right_aligned(gap[1], 8)])
        row = fitted(first, max(self.width - rest.cell_len, 0)) + rest
        row.rstrip()
        return row
