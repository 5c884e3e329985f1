"""Feed exporters that keep money exact, columns stable and text inert."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from scrapy import exporters
from scrapy.crawler import Crawler

from sitespiders.formats.feed_values import (
    escape_cell,
    offer_to_record,
    serialize_value,
    strip_non_xml,
)
from sitespiders.formats.tables import build_table
from sitespiders.items import FIELDS, Offer

_XML_LETTERS = "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u037f-\u1fff\u3001-\ud7ff"
_NOT_XML_NAME = re.compile(f"^(?![{_XML_LETTERS}])|[^-.0-9{_XML_LETTERS}]")


class _PlainValues(exporters.BaseItemExporter):
    """Writes money as plain digits and times as ISO 8601."""

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return serialize_value(super().serialize_field(field, name, value))

    def get_serialized_fields(
        self, item: Any, default_value: Any = None, include_empty: bool | None = None
    ) -> Iterable[tuple[str, Any]]:
        if isinstance(item, Offer) and self.fields_to_export is None:
            return offer_to_record(item).items()  # the same, at a tenth of the cost
        return super().get_serialized_fields(item, default_value, include_empty)


class JsonExporter(_PlainValues, exporters.JsonItemExporter):
    pass


class JsonLinesExporter(_PlainValues, exporters.JsonLinesItemExporter):
    pass


class MarshalExporter(_PlainValues, exporters.MarshalItemExporter):
    pass


class XmlExporter(_PlainValues, exporters.XmlItemExporter):
    """Writes an empty field as an empty element, and only names and text that XML allows."""

    def get_serialized_fields(
        self, item: Any, default_value: Any = None, include_empty: bool | None = None
    ) -> Iterable[tuple[str, Any]]:
        fields = super().get_serialized_fields(item, default_value, include_empty)
        return [(_xml_name(name), _xml_value(value)) for name, value in fields]


def _xml_name(name: object) -> str:
    """Turn a field's name, such as `2nd colour`, into an element's: `_2nd_colour`."""
    return _NOT_XML_NAME.sub("_", str(name))


def _xml_value(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {_xml_name(name): _xml_value(inner) for name, inner in value.items()}
    if isinstance(value, list | tuple | set):
        return [_xml_value(inner) for inner in value]
    if isinstance(value, bool):
        return str(value).lower()
    return "" if value is None else strip_non_xml(str(serialize_value(value)))


class CsvExporter(exporters.CsvItemExporter):
    """Has every description's own fields as columns, whichever shop answers first."""

    def __init__(self, file: Any, own_fields: Sequence[str] | None = None, **options: Any) -> None:
        if own_fields is not None and not options.get("fields_to_export"):
            options["fields_to_export"] = [*FIELDS, *own_fields]
        if file.seekable() and file.tell():  # as after `-o -:csv >> file`
            options.setdefault("include_headers_line", False)
        options.setdefault("errors", "replace")
        super().__init__(file, **options)

    @classmethod
    def from_crawler(cls, crawler: Crawler, file: Any, **options: Any) -> Self:
        from sitespiders.spiders.base import ShopSpider  # not at every command's start

        spider = crawler.spider
        return cls(file, spider.own_fields if isinstance(spider, ShopSpider) else None, **options)

    def start_exporting(self) -> None:
        if self.include_headers_line and (fields := self.fields_to_export):
            names = fields.values() if isinstance(fields, Mapping) else fields
            self.csv_writer.writerow(map(escape_cell, names))
            self.include_headers_line = False

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        return escape_cell(super().serialize_field(field, name, value))


class XlsxExporter(exporters.BaseItemExporter):
    """Writes a workbook when the last item has come: amounts as numbers, and codes as text."""

    def __init__(self, file: Any, **options: Any) -> None:
        super().__init__(dont_fail=True, **options)
        self.file = file
        self.records: list[dict[str, Any]] = []

    def export_item(self, item: Any) -> None:
        self.records.append(dict(self.get_serialized_fields(item)))

    def finish_exporting(self) -> None:
        chosen = self.fields_to_export
        names = chosen.values() if isinstance(chosen, Mapping) else chosen
        found = dict.fromkeys(name for record in self.records for name in record)
        headings = list(names or found or FIELDS)
        rows = ([_join(record.get(name)) for name in headings] for record in self.records)
        self.file.write(build_table("xlsx", "Offers", headings, rows))


def _join(value: Any) -> Any:
    """Put a list in one cell, as Scrapy's CSV exporter does."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else value
