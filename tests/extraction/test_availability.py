import pytest

from sitespiders.extraction.availability import parse_availability, parse_condition

STOCK = {
    "InStock": "https://schema.org/InStock|LimitedAvailability|in_stock|true|12|Only 3 left"
    "|10 in stock|In stockShips today|Sofort lieferbar|En stock|Skladem|В наличии|在庫あり"
    "|In stock (can be backordered)|In stock, order soon|Disponível, pronto para envio"
    "|De retour en stock|In stock and ships shortly",
    "OutOfStock": "http://schema.org/SoldOut|false|0|Not in stock|Currently unavailable.|0 in stock"
    "|Nicht auf Lager|Rupture de stock|No disponible|Non disponibile|Niet op voorraad|Нет в наличии"
    "|Niedostępny|Stokta yok|غير متوفر|売り切れ|Availability: Out of stock|Ikke på lager"
    "|Pronto volverá a estar en stock|Bientôt de retour en stock|Binnenkort weer op voorraad"
    "|Will be back in stock|Available again soon|Snart i lager|Disponibile a breve",
    "PreOrder": "schema:PreSale|Available for pre-order|Jetzt vorbestellen",
    "BackOrder": "BackOrder|Available on backorder|Out of stock, on back order|Sur commande",
    "Discontinued": "https://schema.org/Discontinued|Descatalogado",
    None: "|Add to basket|Stockholm|Verfügbarkeit prüfen|Laos|Availability",
}
CONDITIONS = {
    "new": "https://schema.org/NewCondition|newcondition|Uusi|Brand new|Neu|Neuf",
    "used": "UsedCondition|Used - Like New|Pre-owned|KULLANILMIŞ|İKİNCİ EL|Gebraucht|Comme neuf",
    "refurbished": "http://schema.org/RefurbishedCondition|Renewed|Reconditionné",
    "damaged": "DamagedCondition|For parts",
    None: "|Newton|Never used",
}


def cases(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("text", "value"), cases(STOCK))
def test_availability(text, value):
    assert parse_availability(text) == value


@pytest.mark.parametrize(("text", "value"), cases(CONDITIONS))
def test_condition(text, value):
    assert parse_condition(text) == value
