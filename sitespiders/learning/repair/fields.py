"""Whether one field's rules still work, and what takes their place."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rapidfuzz.fuzz import ratio

from sitespiders.description.rules import Rule
from sitespiders.learning.listing.columns import LEARNT_FIELDS
from sitespiders.learning.listing.drafts import Doubt
from sitespiders.learning.listing.hints import folded
from sitespiders.learning.repair.edits import Spelt
from sitespiders.learning.repair.sheets import Sheet, Values

_MONEY = ("price", "regular_price")
_AS_IT_STANDS = Rule.model_validate({"value": "-"})


@dataclass
class FieldRepair:
    sheet: Sheet
    name: str
    old: list[Spelt]
    # Once other rules are known to be broken, one that gives an odd value gets no benefit of doubt.
    redesigned: bool
    doubts: list[Doubt] = field(default_factory=list)

    def new_rules(self) -> list[Spelt] | None:
        """None where the old ones stay."""
        if all(each.rule.value is not None for each in self.old):
            return None
        new = self._relearnt() if self.name in LEARNT_FIELDS else self._refound()
        if new is None:
            return None
        with_default = next((each for each in self.old if each.rule.default is not None), None)
        if with_default and with_default not in new:
            new[-1] = new[-1].with_steps_of(with_default, "default")
        constants = [each for each in self.old if each.rule.value is not None]
        return [each for each in new if each not in constants] + constants

    @cached_property
    def _finders(self) -> list[Spelt]:
        """A slice counts from the top of the page, and means nothing within a row."""
        return [each for each in self.old if each.rule.value is None and not each.rule.is_slice]

    @cached_property
    def _given(self) -> Values:
        return self.sheet.values(self.name, self._finders)

    @cached_property
    def _known(self) -> Values:
        return self.sheet.known(self.name)

    def _relearnt(self) -> list[Spelt] | None:
        learnt = self.sheet.learnt(self.name)
        if not learnt:
            return self._refound()
        new, lost_filter = self._filtered(learnt)
        wanted = self.sheet.values(self.name, new)
        if self._is_wrong(wanted):
            kept = []
        elif self._has_gaps(wanted):
            kept = [e for e in self._finders if e.written and any(self._values([e]))]
        else:
            return None
        if lost_filter:
            self._doubt(
                f"The filter of {self.name} doesn't suit the new rule and was left out.", 0.2
            )
        if self.name == "price":
            self.doubts += self.sheet.doubts()
        # Where the new rules give all that the old ones still do, the old ones add nothing.
        adds = any(a is not None and a != b for a, b in zip(self._given, wanted, strict=True))
        return [*kept, *new] if adds else new

    def _values(self, rules: list[Spelt]) -> Values:
        return self.sheet.values(self.name, rules)

    def _filtered(self, learnt: list[Spelt]) -> tuple[list[Spelt], bool]:
        """The learnt rules with the user's filter, and whether that had to go."""
        source = next((each for each in self.old if each.rule.filter), None)
        if source is None:
            return learnt, False
        filtered = [each.with_steps_of(source, "filter") for each in learnt]
        bare, changed = self._values(learnt), self._values(filtered)
        is_text = self.name in ("name", "availability")
        fits: Callable[[Any, Any], bool] = (lambda a, b: True) if is_text else self._same
        confirmed = _share(changed, self._known, self._same) > 0.5
        suits = _count(changed) >= 0.8 * _count(bare) and _share(bare, changed, fits) > 0.8
        # An API that counted in cents and still gives whole numbers still counts in cents.
        is_json = all(each.rule.json_path for each in (source, *learnt))
        in_cents = is_json and self.name in _MONEY and all(v % 1 == 0 for v in bare if v)
        return (filtered, False) if confirmed or suits or in_cents else (learnt, True)

    def _has_gaps(self, wanted: Values) -> bool:
        pairs = zip(self._given, wanted, strict=True)
        gaps = sum(given is None and value is not None for given, value in pairs)
        if self.name in ("name", "url", "price"):
            return gaps > (0 if self.redesigned else 0.08 * len(wanted))
        # A user's rule for stock or old prices may rightly find less than the learnt one.
        had_values = self.redesigned or any(self._known) or self.name != "availability"
        return gaps > 0 and not any(self._given) and had_values

    def _is_wrong(self, wanted: Values) -> bool:
        disputed = [
            row
            for row, (given, value) in enumerate(zip(self._given, wanted, strict=True))
            if given is not None and value is not None and not self._same(given, value)
        ]
        if not disputed:
            return False
        if self.name == "price" and any(
            self.sheet.is_no_price(r, self._given[r]) for r in disputed
        ):
            return True
        old_hits, new_hits = (self._confirmed(each, disputed) for each in (self._given, wanted))
        if old_hits != new_hits:
            return new_hits > old_hits
        is_widespread = len(disputed) > 0.3 * _count(self._given)
        if self.redesigned:
            return is_widespread or self.name in _MONEY
        return is_widespread and self._looks_wrong(wanted)

    def _confirmed(self, values: Values, rows: list[int]) -> int:
        return sum(values[row] == self._known[row] for row in rows)

    def _looks_wrong(self, wanted: Values) -> bool:
        """Short of this, a rule that differs from the learnt one may be the user's choice."""
        if self.name in ("regular_price", "availability"):
            return False
        if len(set(self._given) - {None}) <= len(set(wanted) - {None}) / 2:
            return True
        if self.name == "name":
            return all(sum(map(str.isalpha, text or "")) < 4 for text in self._given)
        if self.name != "price" or any(each.rule.filter or each.rule.call for each in self.old):
            return False
        return not any(map(self.sheet.shows_sum, range(len(wanted)), self._given))

    def _same(self, one: Any, other: Any) -> bool:
        if self.name == "name":
            return ratio(folded(one), folded(other)) >= 75
        if self.name in ("url", "image"):
            return bool(one.partition("?")[0] == other.partition("?")[0])
        return bool(one == other)

    def _refound(self) -> list[Spelt] | None:
        """A field that can't be learnt is found by its known values, or else by its name."""
        hits = _hits(self._given, self._known)
        has_stopped = not _count(self._given) and (self.redesigned or _count(self._known))
        if not has_stopped and not (self.redesigned and hits < _count(self._known) / 2):
            return None
        if _count(self._known) and (found := self._by_known_values(hits)):
            return found
        if _count(self._given) or self.name in ("regular_price", "availability"):
            return None
        guessed = [
            each.with_steps_of(self.old[0], "filter") for each in self.sheet.called(self.name)
        ]
        if _count(self._values(guessed)):
            self._doubt(f"{self.name} was found by its name alone; check its values.", 0.15)
            return guessed
        weight = 0.9 if self.name in ("name", "price") else 0.2
        self._doubt(f"{self.name} finds nothing, and could not be found again.", weight)
        return None

    def _by_known_values(self, old_hits: int) -> list[Spelt] | None:
        source = self.old[0]
        for keys in (("then", "filter"), ("filter",), ()):
            after = Spelt(_AS_IT_STANDS, {}).with_steps_of(source, *keys).rule
            found = self.sheet.showing(self.name, self._known, after)
            rules = [each.with_steps_of(source, *keys) for each in found]
            if _hits(self._values(rules), self._known) > max(old_hits, _count(self._known) / 3):
                return rules
        return None

    def _doubt(self, sentence: str, weight: float) -> None:
        self.doubts.append(Doubt(sentence, weight))


def _count(values: Values) -> int:
    return sum(value is not None for value in values)


def _hits(values: Values, known: Values) -> int:
    return sum(a is not None and a == b for a, b in zip(values, known, strict=True))


def _share(ours: Values, theirs: Values, agree: Callable[[Any, Any], bool]) -> float:
    """Of the rows that have both values, the share in which they agree."""
    pairs = [(a, b) for a, b in zip(ours, theirs, strict=True) if a is not None and b is not None]
    return sum(agree(a, b) for a, b in pairs) / (len(pairs) or 1)
