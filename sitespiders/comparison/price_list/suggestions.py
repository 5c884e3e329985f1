"""What to charge for a line: just under its cheapest sound rival, within the user's bounds.

The sums are done in fractions, so that only the last step rounds.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from babel.numbers import get_currency_precision

from sitespiders.comparison.price_list.lines import Action, CheckedLine, PriceListLine, Suggestion
from sitespiders.comparison.products import RankedOffer, percent
from sitespiders.comparison.ranking import MAX_PLAUSIBLE, ComparisonOptions
from sitespiders.comparison.report.wording import money
from sitespiders.comparison.spreadsheets import CellError, read_vat
from sitespiders.errors import InputError
from sitespiders.extraction.availability import parse_condition
from sitespiders.extraction.title_facts import find_condition
from sitespiders.formats.scalars import as_decimal


@dataclass(frozen=True, kw_only=True)
class PricingRules:
    """The options --undercut, --min-margin and --vat. The last two are percentages."""

    # An amount in the line's currency, or a percentage. None is the currency's minor unit.
    undercut: Decimal | None = None
    undercut_is_percent: bool = False
    min_margin: Decimal = Decimal(0)
    # For the lines that give no rate of their own.
    vat: Decimal | None = None


class _Bound(NamedTuple):
    price: Decimal
    name: str


def parse_rules(undercut: Any = None, min_margin: Any = None, vat: Any = None) -> PricingRules:
    """Read the options as they were typed. Raises InputError."""
    undercut, min_margin, vat = (
        "" if given is None else str(given).strip() for given in (undercut, min_margin, vat)
    )
    step, margin = (as_decimal(text.removesuffix("%")) for text in (undercut, min_margin or "0"))
    if undercut and (step is None or (undercut.endswith("%") and step >= 100)):
        expected = "a percentage under 100, such as 1%, or an amount such as 0.50"
        raise InputError(f"--undercut takes {expected}, not {undercut!r}")
    # A bare 0.1 may mean 10% or 0.1%.
    if margin is None or margin >= 100 or (0 < margin < 1 and not min_margin.endswith("%")):
        expected = "a percentage under 100, such as 10%"
        raise InputError(f"--min-margin takes {expected}, not {min_margin!r}")
    try:
        rate = read_vat(vat) if vat else None
    except CellError as error:
        raise InputError(f"--vat {vat!r} {error}") from None
    is_percent = undercut.endswith("%")
    return PricingRules(undercut=step, undercut_is_percent=is_percent, min_margin=margin, vat=rate)


def measure_margin(line: PriceListLine, price: Decimal | None) -> Decimal | None:
    """Return the line's margin at a price: (net price − cost) / net price, as a percentage."""
    if not (price and line.cost):
        return None
    return percent(price - line.cost * _tax_factor(line), price)


def suggest_price(line: CheckedLine, rules: PricingRules, options: ComparisonOptions) -> Suggestion:
    """Work out a line's suggested price, or why it has none."""
    own, currency = line.own, line.own.get_currency(options.currency)
    if not line.cheapest:
        return Suggestion(why="no sound rival" if line.rivals else "no rival was found")
    if not _is_new(own):
        return Suggestion(why="yours is not new, and the rivals' are")
    if options.rates.convert(Decimal(1), options.currency, currency) is None:
        return Suggestion(why=f"no rate converts to {currency or own.sign}")
    pricer = _Pricer(line, rules, options, currency)
    price, why, action = pricer.decide()
    if price is None:
        return Suggestion(why=why, action=action)
    if own.price and max(price, own.price) > MAX_PLAUSIBLE * min(price, own.price):
        why += "; far from your price, so check the match"
    elif line.get_match(line.cheapest).is_doubtful:
        why += "; the match is doubtful, so check it"
    if rules.min_margin and not own.cost:
        why += "; it has no cost, so no margin is kept"
    if own.is_on_sale and price != own.price:
        why += "; in place of your sale price"
    margin = measure_margin(own, price)
    return Suggestion(price=price, currency=currency, why=why, margin_percent=margin, action=action)


class _Pricer:
    """Prices one line that has a sound rival, in the line's currency."""

    def __init__(
        self,
        line: CheckedLine,
        rules: PricingRules,
        options: ComparisonOptions,
        currency: str | None,
    ) -> None:
        self.line, self.own = line, line.own
        self.rules, self.options, self.currency = rules, options, currency
        self.unit = Decimal(1).scaleb(-get_currency_precision(currency or "EUR"))
        self.rival = line.sound_rivals[0]

    def decide(self) -> tuple[Decimal | None, str, Action | None]:
        own, floor, ceiling = self.own.price, self._find_floor(), self._find_ceiling()
        action = Action.BELOW_FLOOR if floor and own and own < floor.price else None
        if floor and ceiling and floor.price > ceiling.price:
            needed = f"{floor.name} needs {self._show(floor.price)}"
            return None, f"{needed}, which is above {ceiling.name}", action
        price, why = self._choose_target()
        if floor and price < floor.price:
            price, why = floor.price, f"held at {floor.name}; {self._describe_cheapest()}"
        elif own and price > own and not (ceiling and ceiling.price <= own):
            action = action or Action.ROOM_TO_RAISE
        if ceiling and price > ceiling.price:
            price, why = ceiling.price, f"held at {ceiling.name}; {self._describe_cheapest()}"
        if price <= 0:
            return None, f"nothing is left to charge; {self._describe_cheapest()}", action
        if own and price > own and self.line.unread_rivals:
            why = f"no raise while {', '.join(self.line.unread_rivals)} can't be read"
            kept = self._round(Fraction(own), math.floor)
            if floor and kept < floor.price:
                return None, f"{why}, though yours is under {floor.name}", Action.BELOW_FLOOR
            return kept or None, why, None
        return price, why, action

    def _choose_target(self) -> tuple[Decimal, str]:
        """Undercut the cheapest rival. Estimated shipping may soften a cut, but lifts nothing."""
        own, price = self.own.price, self._find_target()
        if own and price > own:
            stated = (_without_estimate(rival) for rival in self.line.sound_rivals)
            self.rival = min(stated, key=lambda rival: rival.total or 0)
            if (price := self._find_target()) < own and self.rival.offer.shipping is None:
                kept = self._round(Fraction(own), math.floor)
                return kept, f"no raise, as {self._describe_cheapest()}"
        return price, self._describe_undercut()

    def _find_target(self) -> Decimal:
        total = Fraction(self._convert_total())
        step = Fraction(self.unit if self.rules.undercut is None else self.rules.undercut)
        step *= total / 100 if self.rules.undercut_is_percent else 1
        return self._round(total - step - Fraction(self.own.shipping or 0), math.floor)

    def _convert_total(self) -> Decimal:
        """Convert from the rival's own currency, since going by the comparison's rounds twice."""
        offer, convert = self.rival.offer, self.options.rates.convert
        known = (offer.price or Decimal(0)) + (offer.shipping or 0)
        estimate = self.rival.estimated_shipping or Decimal(0)
        parts = (known, offer.currency or None), (estimate, self.options.currency)
        return sum(filter(None, (convert(*part, self.currency) for part in parts)), Decimal(0))

    def _find_floor(self) -> _Bound | None:
        floors = []
        if cost := self.own.cost:
            margin = self.rules.min_margin
            gross = Fraction(cost) * Fraction(_tax_factor(self.own))
            price = self._round(gross / (1 - Fraction(margin) / 100), math.ceil)
            name = f"your {_percent(margin)} margin" if margin else "your cost"
            floors.append(_Bound(price, name))
        if least := self.own.min_price:
            floors.append(_Bound(self._round(Fraction(least), math.ceil), "your min_price"))
        return max(floors, default=None)

    def _find_ceiling(self) -> _Bound | None:
        most = self.own.max_price
        return _Bound(self._round(Fraction(most), math.floor), "your max_price") if most else None

    def _round(self, amount: Fraction, direction: Callable[[Fraction], int]) -> Decimal:
        return direction(amount / Fraction(self.unit)) * self.unit

    def _describe_undercut(self) -> str:
        step = self.unit if self.rules.undercut is None else self.rules.undercut
        by = _percent(step) if self.rules.undercut_is_percent else self._show(step)
        why = f"{f'{by} under' if step else 'level with'} {self.rival.shop} at {self._show_rival()}"
        if shipping := self.own.shipping:
            why += f", less your {self._show(shipping)} shipping"
        return why

    def _describe_cheapest(self) -> str:
        return f"{self.rival.shop} asks {self._show_rival()}"

    def _show_rival(self) -> str:
        note = " with estimated shipping" if self.rival.estimated_shipping else ""
        if not note and self.rival.offer.shipping is None and self.options.usual_shipping:
            note = " plus unknown shipping"
        return self._show(self._convert_total()) + note

    def _show(self, amount: Decimal) -> str:
        return money(amount, self.currency)


def _without_estimate(rival: RankedOffer) -> RankedOffer:
    total = (rival.total or Decimal(0)) - (rival.estimated_shipping or 0)
    return replace(rival, total=total, estimated_shipping=None)


def _tax_factor(line: PriceListLine) -> Decimal:
    return 1 + (line.vat or Decimal(0)) / 100


def _is_new(line: PriceListLine) -> bool:
    stated = find_condition(line.name or "")
    condition = parse_condition(line.condition) if line.condition else stated and stated.condition
    return condition in (None, "new")


def _percent(share: Decimal) -> str:
    return f"{share.normalize():f}%"
