"""Runs one rule: its selector, its `then` and its filters."""

import html
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from jmespath.exceptions import JMESPathError
from lxml import etree
from parsel import Selector

from sitespiders.description.rules import Rule, get_first_group
from sitespiders.description.selectors import (
    REGEX_NAMESPACE,
    compile_css,
    compile_json,
    compile_xpath,
)
from sitespiders.extraction.rules import scopes
from sitespiders.extraction.rules.node_paths import follow
from sitespiders.extraction.rules.scopes import Figure, Markup
from sitespiders.page.document import Page

_GROUP_SYNTAX = re.compile(r"\(\?(?:P?<\w+>|<?[=!]|>)")


class View(NamedTuple):
    """How the rules of one field see the page."""

    # Gives the text that filters work on.
    get_text: Callable[[Any], str]
    # Orders the matches of a selector that finds several. Without it they stay in page order.
    order: Callable[[list[Any]], Iterable[Any]] | None = None
    # Given a match and what filters left of it, puts back what must not be lost.
    # With this, a matched text also knows the element that it stands in.
    restore: Callable[[Any, Any], Any] | None = None


PLAIN_VIEW = View(scopes.as_text)


def find_all(
    rules: Sequence[Rule], scope: Any, *, chained: bool = False, view: View = PLAIN_VIEW
) -> list[Any]:
    """Return the matches of the first of the alternative `rules` that has any."""
    for rule in rules:
        if found := list(run(rule, scope, chained=chained, view=view)):
            return found
    return []


def run(rule: Rule, scope: Any, *, chained: bool = False, view: View = PLAIN_VIEW) -> Iterable[Any]:
    found = find_matches(rule, scope, chained=chained, view=view)
    if not (rule.then or rule.filter):
        return found
    # An outer rule's filters are still to come.
    return refine(rule, found, View(view.get_text, view.order) if chained else view)


def find_matches(
    rule: Rule, scope: Any, *, chained: bool = False, view: View = PLAIN_VIEW
) -> Iterable[Any]:
    """Return what the rule's selector finds, before its `then` and filters."""
    found = _find(rule, scope, chained, view)
    return found if rule.each is None else _repeat_for_items(found, rule.each)


def refine(rule: Rule, found: Iterable[Any], view: View = PLAIN_VIEW) -> Iterator[Any]:
    """Yield what is left of `found` after the rule's `then` and filters."""
    for match in found:
        values = find_all(rule.then, match, chained=True, view=view) if rule.then else [match]
        for value in values:
            if (filtered := _apply_filters(value, rule, view)) is not None:
                yield view.restore(value, filtered) if view.restore and rule.filter else filtered


def _apply_filters(found: Any, rule: Rule, view: View) -> Any:
    if not rule.filter:
        return found
    value = text = view.get_text(found)
    is_figure = isinstance(found, Figure | int | float | Decimal)
    for step in rule.filter:
        given = value if isinstance(value, str) else scopes.as_text(value)
        if not given or (value := step.apply(given)) is None:
            return None
        is_figure = is_figure or isinstance(value, Decimal)
    if value == text and etree.iselement(found):
        return found  # an element says more than its text: which part is struck, where it links
    return Figure(value) if is_figure and isinstance(value, str) else value


def _find(rule: Rule, scope: Any, chained: bool, view: View) -> Iterable[Any]:
    if rule.css is not None:
        return _select(compile_css(rule.css), scope, view)
    if rule.json_path is not None:
        return _query_json(rule.json_path, scope)
    if rule.xpath is not None:
        return _select(compile_xpath(rule.xpath, relative=not isinstance(scope, Page)), scope, view)
    if rule.node is not None:
        return [node for _, node in follow(rule.path, scopes.get_top_nodes(scope))]
    if rule.regex is not None:
        text = _get_searched_text(scope, chained, _GROUP_SYNTAX.sub("", rule.regex.pattern))
        return _keep_markup(text, map(get_first_group, rule.regex.finditer(text)))
    if rule.between is not None:
        text = _get_searched_text(scope, chained, "".join(rule.between))
        found = _compile_between(*rule.between).finditer(text)
        return _keep_markup(text, (match[1] for match in found if match[2] is not None))
    if rule.header is not None:
        return scope.get_header(rule.header) if isinstance(scope, Page) else []
    if rule.link is not None:
        return scope.find_related_urls(rule.link) if isinstance(scope, Page) else []
    if rule.call is not None:
        return _call(rule.call, scope)
    return [rule.value]


def _repeat_for_items(found: Iterable[Any], key: str) -> Iterator[Any]:
    """Yield each parent once for every item under `key`, since JMESPath can't reach a parent."""
    for parent in found:
        if isinstance(parent, dict) and isinstance(items := parent.get(key), list):
            yield from (parent | {key: item} for item in items or [None])
        else:
            yield parent


def _select(selector: etree.XPath, scope: Any, view: View) -> Iterable[Any]:
    tree = scopes.as_tree(scope)
    selector = _with_smart_strings(selector) if view.restore else selector
    found = [] if tree is None else selector(tree)
    if isinstance(found, list):
        if view.order and len(found) > 1:
            # Only a smart string knows its element, and those are slower to make.
            if not (view.restore or etree.iselement(found[0])):
                found = _with_smart_strings(selector)(tree)
            found = view.order(found) if view.restore else map(_without_tree, view.order(found))
        return map(Figure, found) if selector.path.endswith("/@content") else found
    if isinstance(found, float):  # XPath has no integers, and NaN for no number
        return [] if found != found else [int(found) if found.is_integer() else found]
    return [found]


@lru_cache(maxsize=256)
def _with_smart_strings(selector: etree.XPath) -> etree.XPath:
    return etree.XPath(selector.path, namespaces=REGEX_NAMESPACE)


def _without_tree(found: Any) -> Any:
    return str(found) if isinstance(found, str) else found


def _query_json(expression: str, scope: Any) -> list[Any]:
    try:
        return _as_list(compile_json(expression).search(scopes.as_data(scope)))
    except JMESPathError:  # a function met a value that this row lacks
        return []


def _get_searched_text(scope: Any, chained: bool, wanted: str) -> str:
    """Return the source to search; after `then`, an element's text, unless markup is wanted."""
    is_text = chained and etree.iselement(scope) and scope.tag != "script"
    if is_text and not re.search("[<>]|=[\"']", wanted):
        return scopes.as_text(scope)
    return scopes.as_source(scope)


def _keep_markup(source: str, pieces: Iterable[str | None]) -> Iterator[str]:
    kind = Markup if isinstance(source, Markup) else str
    return (kind(piece) for piece in pieces if piece is not None)


@lru_cache(maxsize=256)
def _compile_between(start: str, *ends: str) -> re.Pattern[str]:
    # The end is not consumed, as it may start the next piece. \Z keeps the search linear.
    return re.compile(rf"(?:{_join_markers(start)})(.*?)(?=({_join_markers(*ends)})|\Z)", re.DOTALL)


def _join_markers(*markers: str) -> str:
    """Build a regex for any marker, also with its entities decoded as in an element's source."""
    spellings = (spelling for marker in markers for spelling in (marker, html.unescape(marker)))
    return "|".join(map(re.escape, dict.fromkeys(spellings)))


def _call(function: Any, scope: Any) -> list[Any]:
    if isinstance(scope, Page):
        scope = scope.response
    elif etree.iselement(scope):
        scope = Selector(root=scope, type="html")
    found = function(scope)
    found = list(found) if isinstance(found, Iterator) else found
    return [value.root if isinstance(value, Selector) else value for value in _as_list(found)]


def _as_list(found: Any) -> list[Any]:
    return [
        value
        for value in (found if isinstance(found, list | tuple) else [found])
        if value is not None
    ]
