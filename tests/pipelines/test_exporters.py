import marshal
from datetime import UTC, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from lxml import etree

from sitespiders import Offer
from sitespiders.pipelines.exporters import MarshalExporter, XmlExporter

OFFER = Offer(
    site="a",
    url="https://a.example/?a=1&b=2",
    price=Decimal("1E+2"),
    seen_at=datetime(2025, 3, 1, 12, tzinfo=UTC),
    repaired=True,
    extra={"2nd colour": "<red>\x0b", "Größe": None},
)


def export(kind, item, **options):
    file = BytesIO()
    exporter = kind(file, **options)
    exporter.start_exporting()
    exporter.export_item(item)
    exporter.finish_exporting()
    return file.getvalue()


@pytest.mark.parametrize("fields", [None, ["price", "shipping", "seen_at", "repaired", "Größe"]])
def test_xml_holds_plain_values(fields):
    (item,) = etree.fromstring(export(XmlExporter, OFFER, fields_to_export=fields))
    values = [item.findtext(name) for name in ("price", "shipping", "seen_at", "repaired", "Größe")]
    assert values == ["100", "", "2025-03-01T12:00:00Z", "true", ""]


def test_xml_is_well_formed_whatever_the_names_and_text():
    (item,) = etree.fromstring(export(XmlExporter, OFFER))
    assert (item.findtext("_2nd_colour"), item.findtext("url")) == ("<red>", OFFER.url)
    (item,) = etree.fromstring(export(XmlExporter, {"in stock": {"a b": [None, 2]}}))
    assert [value.text for value in item.iterfind("in_stock/a_b/value")] == [None, "2"]


def test_marshal_holds_plain_values():
    assert marshal.loads(export(MarshalExporter, OFFER))["price"] == "100"
