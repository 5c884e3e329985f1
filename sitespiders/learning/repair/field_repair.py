"""Judges whether one field's rules still work, and finds what takes their place."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rapidfuzz.fuzz import ratio

from sitespiders.description.rules import Rule
from sitespiders.learning.confidence import DOUBT_WEIGHTS, Doubt
from sitespiders.learning.listing.hints import compact_text
from sitespiders.learning.repair.current_rows import CurrentRows, Values, count_agreeing
from sitespiders.learning.repair.edits import WrittenRule

ESSENTIAL_FIELDS = ("name", "url", "price")
# While the other rules work, an essential one may leave this share of the rows empty.
MAX_SHARE_OF_GAPS = 0.08
# Old and learnt values that differ in a greater share of the rows differ throughout.
MAX_SHARE_DISPUTED = 0.3
# A filter suits a new rule if it keeps this share of the values, and keeps them right.
MIN_SHARE_PASSING_FILTER = 0.8
# A rule found by the known values must give more than this share of them.
MIN_SHARE_OF_KNOWN = 1 / 3
MIN_NAME_SIMILARITY = 75
MIN_LETTERS_IN_NAME = 4

_MONEY = ("price", "regular_price")
# Shops show these only where they apply.
_OCCASIONAL = ("regular_price", "availability")
# A user's rule for these may rightly find less than the learnt one, or something else.
_BY_CHOICE = ("availability", "brand")
_NO_STEPS = WrittenRule(Rule.model_validate({"value": "-"}), {})


@dataclass
class FieldRepair:
    rows: CurrentRows
    name: str
    old: list[WrittenRule]
    # Once other rules are known to be broken, one that gives an odd value gets no benefit of doubt.
    is_redesigned: bool
    doubts: list[Doubt] = field(default_factory=list)

    def find_new_rules(self) -> list[WrittenRule] | None:
        """Return the field's new alternatives, or None where the old ones stay."""
        constants = [old for old in self.old if old.rule.value is not None]
        if constants == self.old:
            return None
        learnt = self.rows.learn_rules(self.name)
        new = self._replace_with_learnt(learnt) if learnt else self._find_again()
        if new is None:
            return None
        with_default = next((old for old in self.old if old.rule.default is not None), None)
        if with_default and with_default not in new:
            new[-1] = new[-1].with_steps_of(with_default, "default")
        return [rule for rule in new if rule not in constants] + constants

    @cached_property
    def _old_selectors(self) -> list[WrittenRule]:
        """The old rules that work within a row. A slice counts from the top of the page."""
        return [old for old in self.old if old.rule.value is None and not old.rule.is_slice]

    @cached_property
    def _old_values(self) -> Values:
        return self._read(self._old_selectors)

    @cached_property
    def _known_values(self) -> Values:
        return self.rows.list_known_values(self.name)

    def _read(self, rules: list[WrittenRule]) -> Values:
        return self.rows.read(self.name, rules)

    def _add_doubt(self, sentence: str, reason: str) -> None:
        self.doubts.append(Doubt(sentence, DOUBT_WEIGHTS[reason]))

    # A field that can be learnt

    def _replace_with_learnt(self, learnt: list[WrittenRule]) -> list[WrittenRule] | None:
        filtered = self._add_old_filter(learnt)
        new = filtered or learnt
        wanted = self._read(new)
        if self._is_wrong(wanted):
            kept = []
        elif self._has_gaps(wanted):
            kept = [old for old in self._old_selectors if old.written and any(self._read([old]))]
        else:
            return None
        if filtered is None:
            sentence = f"The filter of {self.name} doesn't suit the new rule and was left out."
            self._add_doubt(sentence, "a filter was left out")
        if self.name == "price":
            self.doubts += self.rows.list_price_doubts()
        # Where the new rules give all that the old ones still do, the old ones add nothing.
        adds_values = count_agreeing(self._old_values, wanted) < _count_filled(self._old_values)
        return [*kept, *new] if adds_values else new

    def _add_old_filter(self, learnt: list[WrittenRule]) -> list[WrittenRule] | None:
        """Return the learnt rules with the user's filter, or None if that would spoil them."""
        source = next((old for old in self.old if old.rule.filter), None)
        # The learner's own filters for these are part of finding the value.
        if source is None or (self.name in _BY_CHOICE and any(rule.filter for rule, _ in learnt)):
            return learnt
        filtered = [rule.with_steps_of(source, "filter") for rule in learnt]
        before, after = self._read(learnt), self._read(filtered)
        is_confirmed = _measure_agreement(after, self._known_values, self._are_same) > 1 / 2
        may_change = self.name in ("name", "availability")
        agreement = _measure_agreement(
            before, after, lambda a, b: may_change or self._are_same(a, b)
        )
        suits = (
            _count_filled(after) >= MIN_SHARE_PASSING_FILTER * _count_filled(before)
            and agreement > MIN_SHARE_PASSING_FILTER
        )
        # An API that counted in cents and still gives whole numbers still counts in cents.
        is_in_cents = (
            self.name in _MONEY
            and all(rule.json_path for rule, _ in (source, *learnt))
            and all(amount % 1 == 0 for amount in before if amount)
        )
        return filtered if is_confirmed or suits or is_in_cents else None

    def _has_gaps(self, wanted: Values) -> bool:
        pairs = zip(self._old_values, wanted, strict=True)
        gaps = sum(old is None and new is not None for old, new in pairs)
        if self.name in ESSENTIAL_FIELDS:
            return gaps > (0 if self.is_redesigned else MAX_SHARE_OF_GAPS * len(wanted))
        had_values = self.is_redesigned or any(self._known_values) or self.name not in _BY_CHOICE
        return gaps > 0 and not any(self._old_values) and had_values

    def _is_wrong(self, wanted: Values) -> bool:
        given, known = self._old_values, self._known_values
        disputed = [
            row
            for row, (old, new) in enumerate(zip(given, wanted, strict=True))
            if old is not None and new is not None and not self._are_same(old, new)
        ]
        if not disputed:
            return False
        if self.name == "price" and any(self.rows.has_other_role(at, given[at]) for at in disputed):
            return True
        old_hits = sum(given[row] == known[row] for row in disputed)
        new_hits = sum(wanted[row] == known[row] for row in disputed)
        if old_hits != new_hits:
            return new_hits > old_hits
        is_widespread = len(disputed) > MAX_SHARE_DISPUTED * _count_filled(given)
        if self.is_redesigned:
            return is_widespread or self.name in _MONEY
        return is_widespread and self._looks_wrong(wanted)

    def _looks_wrong(self, wanted: Values) -> bool:
        """Tell a broken rule from one that differs from the learnt one by the user's choice."""
        given = self._old_values
        if self.name in (*_OCCASIONAL, *_BY_CHOICE):
            return False
        if len(set(given) - {None}) <= len(set(wanted) - {None}) / 2:
            return True
        if self.name == "name":
            return all(sum(map(str.isalpha, text or "")) < MIN_LETTERS_IN_NAME for text in given)
        if self.name != "price" or any(rule.filter or rule.call for rule, _ in self.old):
            return False
        return not any(map(self.rows.may_be_money, range(len(given)), given))

    def _are_same(self, one: Any, other: Any) -> bool:
        if self.name == "name":
            return ratio(compact_text(one), compact_text(other)) >= MIN_NAME_SIMILARITY
        if self.name in ("url", "image"):
            return bool(one.partition("?")[0] == other.partition("?")[0])
        return bool(one == other)

    # Any other field

    def _find_again(self) -> list[WrittenRule] | None:
        """Find the field by its known values, or else by its name."""
        filled, known = _count_filled(self._old_values), _count_filled(self._known_values)
        hits = count_agreeing(self._old_values, self._known_values)
        has_stopped = not filled and (self.is_redesigned or known)
        if not has_stopped and not (self.is_redesigned and hits < known / 2):
            return None
        if known and (found := self._find_by_known_values(max(hits, MIN_SHARE_OF_KNOWN * known))):
            return found
        if filled or self.name in _OCCASIONAL:
            return None
        # Learning has already weighed whatever the page calls a brand.
        named = [] if self.name == "brand" else self.rows.find_by_name(self.name)
        guessed = [rule.with_steps_of(self.old[0], "filter") for rule in named]
        if _count_filled(self._read(guessed)):
            sentence = f"{self.name} was found by its name alone; check its values."
            self._add_doubt(sentence, "a field was found by its name alone")
            return guessed
        which = f"the {self.name}" if self.name in ("name", "price", "brand") else "another field"
        sentence = f"{self.name} finds nothing, and could not be found again."
        self._add_doubt(sentence, f"{which} was not found again")
        return None

    def _find_by_known_values(self, hits_to_beat: float) -> list[WrittenRule] | None:
        source = self.old[0]
        for steps in (("then", "filter"), ("filter",), ()):
            after = _NO_STEPS.with_steps_of(source, *steps).rule
            found = self.rows.find_by_values(self.name, self._known_values, after)
            rules = [rule.with_steps_of(source, *steps) for rule in found]
            if count_agreeing(self._read(rules), self._known_values) > hits_to_beat:
                return rules
        return None


def _count_filled(values: Values) -> int:
    return sum(value is not None for value in values)


def _measure_agreement(ours: Values, theirs: Values, agree: Callable[[Any, Any], bool]) -> float:
    """Return the share in which the values agree, of the rows that have both."""
    pairs = [pair for pair in zip(ours, theirs, strict=True) if None not in pair]
    return sum(agree(*pair) for pair in pairs) / (len(pairs) or 1)
