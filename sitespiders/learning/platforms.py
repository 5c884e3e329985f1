"""Recognises a shop's platform by the MARKERS of the shipped platform descriptions."""

import re
from collections.abc import Iterator
from typing import Any

from scrapy.http import TextResponse

from sitespiders.description.shipped import descriptions_in, shipped_folder
from sitespiders.description.yaml_loader import load_description


def iter_platform_keys(page: TextResponse) -> Iterator[dict[str, Any]]:
    """Yield, for each platform whose marker the page has, the keys of a shop that extends it.

    A marker's named group, such as (?P<CURRENCY>...), gives the key of that name.
    """
    text = f"{page.headers.to_string().decode('latin-1')}\n{page.text}"
    for name, file in descriptions_in(shipped_folder() / "platforms").items():
        matches = [marker.search(text) for marker in load_description(file).markers]
        if found := [match for match in matches if match]:
            yield {"EXTENDS": name} | _merge_named_groups(found)


def _merge_named_groups(matches: list[re.Match[str]]) -> dict[str, str]:
    return {key: value for match in matches for key, value in match.groupdict().items() if value}
