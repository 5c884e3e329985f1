"""What a crawl has read of a list of results, beside what the shop says there is."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

from sitespiders.page.extent import Extent

# The name under which each of a description's PAGES replaces the one before it.
NUMBERED_PAGE = "PAGES"


@dataclass
class Coverage:
    """The evidence against "read whole", for one shop and query."""

    results: int = 0
    pages: int = 0
    # Rows that came again, among new ones.
    repeats: int = 0
    stated_results: int = 0
    stated_pages: int = 0
    # For each page from which the crawl did not go on, the keys of its links to a next page.
    open_ends: dict[str, list[str]] = field(default_factory=dict)
    # Where each row first stood, packed into one number, and whether any came again elsewhere.
    places: dict[int, int] = field(default_factory=dict)
    has_shifted: bool = False
    has_unmatched_rows: bool = False

    @property
    def may_have_skipped_rows(self) -> bool:
        """A row that slid onto a later page has pushed another onto one that we had read."""
        return self.has_shifted and not 0 < self.stated_results <= self.results

    def add_places(self, places: Mapping[int, tuple[int, int]]) -> None:
        """Note one page's rows. One that is pinned to every page, or a page again, is no shift."""
        for row, (top, bottom) in places.items():
            first_top, first_bottom = divmod(
                self.places.setdefault(row, top << 20 | bottom), 1 << 20
            )
            self.has_shifted = self.has_shifted or (top != first_top and bottom != first_bottom)

    @property
    def has_all_results(self) -> bool:
        return 0 < self.stated_results <= self.results

    def add_page(self, name: str, extent: Extent, new_rows: int, next_keys: Iterable[str]) -> None:
        """Count a page that had something new. `next_keys` are its links that nothing follows."""
        self.results += new_rows
        self.pages += 1
        self.stated_results = max(self.stated_results, extent.results)
        self.stated_pages = max(self.stated_pages, extent.pages)
        self.open_ends.pop(name, None)
        if keys := list(next_keys):
            self.open_ends[name] = keys

    def add_empty_page(self) -> None:
        """Count the page that ends PAGES. It disproves a pager that always offers a next one."""
        self.pages += 1
        self.open_ends.pop(NUMBERED_PAGE, None)

    def add_repeated_page(self, extent: Extent, next_keys: Iterable[str]) -> None:
        """Count the page that ends PAGES with rows that we have.

        If its pager has moved on, the shop repeats its last page for ever. If not, it may have
        ignored our number.
        """
        keys, before = set(next_keys), self.open_ends.get(NUMBERED_PAGE, ())
        has_moved_on = (keys and keys.isdisjoint(before)) or extent.pages > self.stated_pages
        self.add_page_past_the_end(extent)
        if has_moved_on:
            self.add_empty_page()

    def add_page_past_the_end(self, extent: Extent) -> None:
        """Stop believing a pager that goes on growing where the rows have ended."""
        if extent.pages > self.stated_pages and self.pages > 1:
            self.stated_pages = 0

    def find_shortfall(self, followed: Collection[str]) -> str | None:
        """Say why the list was not read whole, given the keys of the links that NEXT followed."""
        advice = "check NEXT or PAGES"
        if any(all(key not in followed for key in keys) for keys in self.open_ends.values()):
            return f"the shop has a next page that was not read; {advice}"
        if self.results and self.stated_results > self.results:
            counts = f"{self.stated_results:,} results, but {self.results:,} were read"
            if self.results + self.repeats >= self.stated_results:
                return f"the shop states {counts}; its pages overlap, which sorting may mend"
            return f"the shop states {counts}; check ROWS, NEXT or PAGES"
        if self.pages and self.stated_pages > self.pages:
            return f"the shop has {self.stated_pages:,} pages, and we read {self.pages:,}; {advice}"
        return None
