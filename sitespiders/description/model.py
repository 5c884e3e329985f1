"""A description: how to ask one shop, and how to read its answer."""

import json
import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cached_property
from importlib.resources.abc import Traversable
from typing import Annotated, Any, Literal, Self
from urllib.parse import urljoin

from pydantic import BeforeValidator, ConfigDict, Field, PrivateAttr, model_validator

from sitespiders import limits
from sitespiders.description.field_types import (
    Body,
    CurrencyCode,
    Encoding,
    Line,
    LocaleName,
    Pattern,
    Patterns,
    Proxy,
    Text,
    restore_placeholder,
    to_list,
    to_pairs,
)
from sitespiders.description.placeholders import (
    PLACEHOLDER,
    SECRET,
    find_marked_names,
    iter_named_texts,
    with_marks,
)
from sitespiders.description.rules import (
    ESSENTIAL_FIELDS,
    OCCASIONAL_FIELDS,
    ROWS,
    SEARCH_WORDS,
    Css,
    Policy,
    Rules,
    find_meant_field,
)
from sitespiders.formats.scalars import as_boolean
from sitespiders.formats.yamlfile import FileModel, KeyPathError
from sitespiders.items import FIELDS
from sitespiders.urls import is_password_name, is_web_url, site_of, without_login

QUERY = "{query}"
Amount = Annotated[Decimal, Field(ge=0, le=10**12)]


class Pages(FileModel):
    """Paging by number, offset or cursor. It ends at a page with no new rows."""

    parameter: Text | None = Field(
        None, description="Its name, unless {page} or {cursor} marks the place."
    )
    start: int = Field(1, description="The first page's number.")
    step: int = Field(1, ge=1, description="What is added for each further page.")
    until: Rules | None = Field(None, description="A rule that finds something on the last page.")
    cursor: Rules | None = Field(None, description="A rule for the value that gets the next page.")

    @property
    def placeholder(self) -> str:
        return "{cursor}" if self.cursor else "{page}"

    @classmethod
    def expand(cls, value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) <= 3:
            return dict(zip(cls.model_fields, value, strict=False))
        return {"parameter": value} if isinstance(value, str) else value


class ApiRoot(FileModel):
    """A part of QHANDL that some shops have elsewhere, and the link by which they say where."""

    path: Text = Field(min_length=1, description="Its usual path, such as /wp-json/.")
    link: Text = Field(description="The relation of the home page's link to it.")


class Render(FileModel):
    """Load pages in Chromium."""

    wait: Css | None = Field(None, description="A CSS selector to wait for.")
    scroll: int = Field(0, ge=0, le=limits.RENDER_MAX_STEPS, description="Scrolls to the bottom.")
    more: Css | None = Field(None, description='A CSS selector of the "more" button.')
    clicks: int = Field(10, ge=0, le=limits.RENDER_MAX_STEPS, description="Most presses of it.")


class Shipping(FileModel):
    """What delivery costs, where the page doesn't say."""

    cost: Amount | None = Field(None, description="The flat cost; 0 for free.")
    free_from: Amount | None = Field(None, description="The price from which it is free.")

    @classmethod
    def expand(cls, value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) <= 2:
            return dict(zip(cls.model_fields, value, strict=False))
        return value if isinstance(value, Mapping) else {"cost": value}


class SessionStep(FileModel):
    """A page to fetch before the shop's first search, and what to do there."""

    url: str = Field(description="The page's address, or its path at QHANDL's site.")
    form: Rules | None = Field(None, description="Submit this form, with its hidden fields.")
    fields: dict[Text, Line] = Field({}, description="Values for the form; without one, a POST.")
    expect: Rules | None = Field(None, description="Without this in the answer, the shop fails.")
    keep: dict[str, Rules] = Field({}, description="Values from the answer, for {name} elsewhere.")

    @classmethod
    def expand(cls, value: Any) -> Any:
        return {"url": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (is_web_url(self.url) or re.match("/(?!/)", self.url)):
            raise KeyPathError("expected an address that starts with http://, https:// or /", "url")
        for name in self.keep:
            if not re.fullmatch(r"[\w-]+", name, re.ASCII) or name in ("query", "page"):
                cause = "can't name a kept value; use letters, digits and _, and not query or page"
                raise KeyPathError(cause, "keep", name)
        return self

    @property
    def sends_password(self) -> bool:
        names = (*self.fields, *PLACEHOLDER.findall(" ".join(self.fields.values())))
        return any(map(is_password_name, names))


def _render(value: Any) -> Any:
    if isinstance(value, Mapping | Render):
        return value
    if (is_on := as_boolean(value)) is None:
        return {"wait": value}
    return {} if is_on else None


def _parameters(value: Any) -> Any:
    return [
        (name, _parameter_value(one)) for name, given in to_pairs(value) for one in to_list(given)
    ]


def _parameter_value(value: Any) -> Any:
    return "" if value is None else restore_placeholder(value)


_Scalar = Text | None


class Follow(FileModel):
    """On pages whose URL matches `on`, follow the links matching `links`, or found by `rules`."""

    on: Pattern
    links: Pattern | None = None
    rules: Rules | None = None

    @classmethod
    def expand(cls, value: Any) -> Any:
        on, target = value
        if target is None:
            raise ValueError("needs a pattern or a rule for the links to follow")
        if isinstance(on, str):
            on = on.replace(QUERY, "[^&#]*")
        return {"on": on, "links" if isinstance(target, str | re.Pattern) else "rules": target}


def _refuse_unkept(texts: Iterable[str], kept: list[str], *place: str | int) -> None:
    for name in PLACEHOLDER.findall(" ".join(texts)):
        if name not in kept and not name.startswith(SECRET):
            hint = f"for a secret, write {{secret:{name}}}"
            raise KeyPathError(f"no earlier step of SESSION keeps {{{name}}}; {hint}", *place)


def _pairs(left: Any, right: Any) -> Any:
    """The ways of writing pairs, for the JSON Schema."""
    return dict[str, right] | list[tuple[left, right] | dict[str, right]]


class Description(FileModel):
    """One shop: how to send it a query, which links to follow, and where the offers are."""

    model_config = ConfigDict(alias_generator=str.upper, title="sitespiders description")

    name: Text | None = Field(None, description="The shop's name, for people.")
    extends: Text | None = Field(None, description="A description to start from, such as shopify.")
    qhandl: str | None = Field(None, description="The search address; may hold {query} and {page}.")
    method: Annotated[
        Literal["GET", "POST", "PLAIN"] | None, BeforeValidator(lambda v: str(v).upper())
    ] = Field(None, description="GET by default, POST with a BODY. PLAIN just fetches QHANDL.")
    key: Text | None = Field(None, description="The parameter that carries the query.")
    param: Annotated[
        list[tuple[Text, Text]],
        BeforeValidator(_parameters, json_schema_input_type=_pairs(Text, _Scalar | list[Text])),
    ] = Field([], description="Further parameters. Pairs keep their order and may repeat.")
    body: Body = Field(None, description="A JSON body; may hold {query} and {page}.")
    headers: dict[Line, Line] = Field({}, description="Sent with every request to the shop.")
    cookies: dict[Line, Line] = Field({}, description="Sent with every request to the shop.")
    session: Annotated[
        list[SessionStep],
        BeforeValidator(to_list, json_schema_input_type=SessionStep | list[SessionStep | str]),
    ] = Field([], description="Steps before the first search, such as signing in.")
    catalogue: bool = Field(False, description="QHANDL lists everything; keep what fits the query.")
    phrase_search: bool = Field(
        False, description="The shop looks for the query as one phrase; send it one word."
    )
    api_root: ApiRoot | None = Field(None, description="How to find an API that is elsewhere.")
    locale: LocaleName | None = Field(None, description="How prices are written: de-DE.")
    currency: CurrencyCode | None = Field(
        None, description="The currency of a bare amount or an ambiguous sign."
    )
    encoding: Encoding | None = Field(None, description="The charset of query and pages.")
    pages: Annotated[
        Pages | None, BeforeValidator(lambda v: v, json_schema_input_type=Pages | str | list[Text])
    ] = Field(None, description="Paging by number, offset or cursor.")
    max_pages: int = Field(limits.MAX_PAGES, ge=1, description="Most pages for one query.")
    next: Annotated[
        list[Follow], BeforeValidator(to_pairs, json_schema_input_type=_pairs(Pattern, Rules))
    ] = Field([], description="Pairs: [when this page's URL matches, follow these].")
    policy: Annotated[
        list[tuple[Pattern, Policy]],
        BeforeValidator(to_pairs, json_schema_input_type=_pairs(Pattern, Policy)),
    ] = Field([], description="For each URL pattern, the fields and their rules, or `auto`.")
    depth: int | None = Field(None, ge=0, description="How many links deep to follow.")
    exclude: Patterns = Field([], description="URL patterns that are never followed.")
    offsite: bool = Field(False, description="May links leave the site?")
    robots: Annotated[Literal["obey", "ignore"], BeforeValidator(lambda v: str(v).lower())] = Field(
        "obey", description="Ignore robots.txt only for a shop that permits it."
    )
    delay: float | None = Field(
        None, ge=0, le=3600, description="Mean seconds between requests; 1 by default."
    )
    concurrency: int | None = Field(
        None, ge=1, le=limits.MAX_CONCURRENCY, description="Requests at once; 2 by default."
    )
    timeout: float | None = Field(
        None, gt=0, le=3600, description="Seconds to wait for a page; 10 by default."
    )
    http_proxy: Proxy | None = Field(None, description="A proxy's address.", repr=False)
    render: Annotated[
        Render | None, BeforeValidator(_render, json_schema_input_type=Render | bool | str)
    ] = Field(None, description="Load pages in Chromium: true, a selector to wait for, or steps.")
    shipping: Annotated[
        Shipping | None,
        BeforeValidator(lambda v: v, json_schema_input_type=Shipping | float | list[float]),
    ] = Field(None, description="What delivery costs, where pages don't say.")
    tax: Annotated[
        Annotated[Decimal, Field(ge=0, le=1000)] | None,
        BeforeValidator(lambda v: str(v).rstrip("% "), json_schema_input_type=float | str),
    ] = Field(None, description="The percentage to add, where prices are shown without tax.")
    markers: Patterns = Field([], description="Patterns by which `learn` knows this platform.")

    _id: str | None = PrivateAttr(None)
    _path: Traversable | None = PrivateAttr(None)
    _written: dict[str, Any] = PrivateAttr(default_factory=dict)
    _parents: tuple[Traversable, ...] = PrivateAttr(())

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.qhandl is not None and not is_web_url(self.qhandl):
            raise KeyPathError("expected an address that starts with http:// or https://", "QHANDL")
        if self.pages and not (self.pages.parameter or self.mentions(self.pages.placeholder)):
            cause = f"name a parameter, or put {self.pages.placeholder} in QHANDL, PARAM or BODY"
            raise KeyPathError(cause, "PAGES")
        if self.body is not None and self.method in ("GET", "PLAIN"):
            raise KeyPathError("is sent only with METHOD: POST", "BODY")
        self._check_kept_values()
        return self

    def _check_kept_values(self) -> None:
        """Refuse a {name} that nothing keeps in time, which would be sent as it is written."""
        kept: list[str] = []
        for index, step in enumerate(self.session):
            _refuse_unkept([step.url, *step.fields.values()], kept, "SESSION", index)
            kept += step.keep
        if self.session:
            kept += ["query", "page", *["cursor"] * bool(self.pages and self.pages.cursor)]
            for key in ("qhandl", "param", "headers", "cookies", "body"):
                texts = [text for _, text in iter_named_texts(getattr(self, key))]
                # In a GraphQL query, braces are its own.
                own = filter(PLACEHOLDER.fullmatch, texts) if key == "body" else texts
                _refuse_unkept(own, kept, key.upper())

    def with_source(
        self,
        id: str | None,
        path: Traversable | None,
        written: dict[str, Any],
        parents: Iterable[Traversable] = (),
    ) -> Self:
        """A copy that knows where it came from."""
        copy = self.model_copy()
        copy._id, copy._path, copy._written = id, path, written
        copy._parents = tuple(parents)
        return copy

    @property
    def id(self) -> str | None:
        """The file's stem; None for a description made from a mapping."""
        return self._id

    @property
    def site(self) -> str:
        """The site's id: the description's own, or else its host."""
        return self._id or site_of(self.qhandl or "")

    @property
    def path(self) -> Traversable | None:
        return self._path

    @property
    def files(self) -> list[Traversable]:
        """Its own file, and those that it extends."""
        return [*filter(None, [self._path]), *self._parents]

    @property
    def written(self) -> dict[str, Any]:
        """The keys and rules as their author spelt them, without what EXTENDS brings."""
        return self._written

    @cached_property
    def own_fields(self) -> list[str]:
        names = (name for _, policy in self.policy for name in policy)
        return list(dict.fromkeys(n for n in names if n not in (ROWS, SEARCH_WORDS, *FIELDS)))

    @property
    def warnings(self) -> list[str]:
        """What may be a mistake, although the description can be used."""
        hints = (
            f"unknown field {name!r}; did you mean {meant}? It is exported as a field of your own"
            for _, policy in self.policy
            for name in policy
            if name in self.own_fields and (meant := find_meant_field(name, policy))
        )
        return list(dict.fromkeys(hints))

    @cached_property
    def expected_fields(self) -> frozenset[str]:
        """The fields that some offer should have. A shop need not use all of a platform's."""
        keys = {str(key).upper(): value for key, value in self.written.items()}
        written = json.dumps(keys.get("POLICY"), default=str).casefold()
        names = {name for _, policy in self.policy for name in policy}
        own = {name for name in names if json.dumps(name).casefold() in written}
        return frozenset((own if self.extends else names).union(ESSENTIAL_FIELDS)).difference(
            OCCASIONAL_FIELDS
        )

    @property
    def kept_names(self) -> list[str]:
        return [name for step in self.session for name in step.keep]

    @cached_property
    def secret_names(self) -> list[str]:
        """Such as `secret:password`, for each that the description uses."""
        sent = [self.qhandl, self.param, self.body, self.headers, self.cookies]
        sent += [[step.url, step.fields] for step in self.session]
        return sorted(set(find_marked_names(str(with_marks(sent, ())))))

    @property
    def is_private(self) -> bool:
        """Are its pages for one account or session, and so not to be cached?"""
        return bool(self.session or self.secret_names)

    @cached_property
    def step_urls(self) -> list[str]:
        """The whole address of each step of SESSION, with marks for its secrets and kept values."""
        base = without_login(with_marks(self.qhandl or "", self.kept_names))
        return [urljoin(base, with_marks(step.url, self.kept_names)) for step in self.session]

    @cached_property
    def header_names(self) -> list[str]:
        """The headers that its rules read."""
        rules = [*(rules for _, policy in self.policy for rules in policy.values())]
        rules += [entry.rules or [] for entry in self.next]
        rules += [self.pages.cursor or [], self.pages.until or []] if self.pages else []
        return sorted({rule.header for choices in rules for rule in choices if rule.header})

    @cached_property
    def paging(self) -> Pages | None:
        return self.pages or (Pages.model_validate({}) if self.mentions("{page}") else None)

    @property
    def needs_query(self) -> bool:
        return bool(self.key and self.method != "PLAIN") or self.mentions(QUERY)

    @cached_property
    def has_query_in_next(self) -> bool:
        patterns = [entry.links.pattern for entry in self.next if entry.links]
        return QUERY in repr([patterns, self.next])

    def mentions(self, placeholder: str) -> bool:
        return placeholder in json.dumps([self.qhandl, self.param, self.body], default=str)
