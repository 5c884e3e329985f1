import json

import pytest

from sitespiders.errors import InputError
from sitespiders.formats.workbooks import build_workbook
from sitespiders.workflows.basket import read_shopping_list
from tests.list_shops import Shop, cheaper, make_goods
from tests.loopback import Reply


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'query,quantity\n"tea, green",2\nkettle,\n'),
        (
            "a.csv",
            "Einkauf\n\nMenge;Artikel\n2,00;tea, green\n1;kettle\n3;Summe\n".encode("utf-16"),
        ),
        ("a.csv", "Item\tQty\tNote\nTea, green\t1x\tsoon\n\t\t\nkettle\t1\ntea, GREEN\t1\n"),
        ("a.csv", "tea, green;2\nkettle;1\n"),
        ("a.txt", "query;quantity\ntea, green;2\nkettle;1\n"),
        ("a.txt", "# for Monday\ntea, green\nkettle\n\ntea,  green\n"),
        (
            "a.xlsx",
            build_workbook({"List": [("Quantity", "Query"), (2, "tea, green"), (1.0, "kettle")]}),
        ),
    ],
    ids=range(7),
)
def test_a_list_as_people_save_it(tmp_path, name, content):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    lines, warnings = read_shopping_list(tmp_path / name)
    assert [(line.query.lower(), line.quantity) for line in lines] == [
        ("tea, green", 2),
        ("kettle", 1),
    ]
    assert warnings == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        *(
            (f"query,quantity\ntea,{bad}\n", "a.csv:2: quantity")
            for bad in ("1.5", "-1", "a few", "1.000")
        ),
        ("query,qty,count\ntea,1,2\n", "'qty' and 'count' may each be"),
        ("query,quantity\ntea, green,2\nmilk,1\neggs,2\n", "a.csv:2: has 3 cells"),
        ("tea,green,2\nmilk,whole,1\n", "head them 'query' and 'quantity'"),
        ("query,quantity\ntea,0\n", "holds nothing to buy"),
    ],
)
def test_a_doubtful_list_is_refused(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_shopping_list(tmp_path / "a.csv")


def test_a_list_from_a_notes_app(tmp_path):
    (path := tmp_path / "list.txt").write_text("- 2 x mug\n• tea\n- [ ] 3× Öl\n2 x 500g rice\n")
    lines = [(line.query, line.quantity) for line in read_shopping_list(path)[0]]
    assert lines == [("mug", 2), ("tea", 1), ("Öl", 3), ("2 x 500g rice", 1)]


def test_what_is_left_out_of_a_list_is_told(tmp_path):
    (tmp_path / "a.csv").write_text("query,needed\ntea,2\n")
    assert "column 'needed' was not read" in read_shopping_list(tmp_path / "a.csv")[1][0]
    (tmp_path / "a.csv").write_text("query,quantity\ntea,0\n,2\nmilk,1\n")
    assert len(read_shopping_list(tmp_path / "a.csv")[1]) == 2


def test_the_command(cli, serve, tmp_path):
    goods = list({good.model: good for good in make_goods(12, brands=12)}.values())[:3]
    shops = {
        "ash": Shop(goods, keys={"SHIPPING": {"cost": 5, "free_from": 10_000}}),
        "birch": Shop(
            [cheaper(goods[0], 10)],
            keys={"SHIPPING": {"cost": 6, "free_from": float(goods[0].price)}},
        ),
    }
    (tmp_path / "descriptions").mkdir()
    descriptions = {site: shop.describe(serve(shop.routes)) for site, shop in shops.items()}
    descriptions["elm"] = Shop([]).describe(serve({"/search": Reply("", 403)}))
    for site, description in descriptions.items():
        (tmp_path / "descriptions" / f"{site}.json").write_text(json.dumps(description))
    text = f"query,quantity\n{goods[0].name},3\n{goods[1].name},1\nwalnut stand,1\n"
    (tmp_path / "list.csv").write_text(text)

    done = cli("basket", "list.csv", "--report", "r.json", "-s", "DOWNLOAD_DELAY=0")
    assert done.returncode == 0, done.stderr
    basket = json.loads((tmp_path / "r.json").read_text())["basket"]
    total = 3 * (goods[0].price - 10) + goods[1].price + 5
    assert (basket["total"], basket["saving"]) == (f"{total:.2f}", "30.00")
    assert {order["site"]: float(order["shipping"]) for order in basket["orders"]} == {
        "ash": 5,
        "birch": 0,
    }
    assert (basket["missing"], basket["unread_sites"]) == (["walnut stand"], ["elm"])
    assert "This saves €30.00" in done.stdout
    assert done.stderr.count("/search") == 1

    assert cli("basket", "list.csv", "--max-shops", "0").returncode == 2
    refused = cli("basket", "list.csv", "--report", "list.csv")
    assert (refused.returncode, (tmp_path / "list.csv").read_text()) == (2, text)
    (tmp_path / "list.csv").rename(tmp_path / "site.csv")
    refused = cli("basket", "site.csv", "-O", "%(name)s.csv")
    assert (refused.returncode, (tmp_path / "site.csv").read_text()) == (2, text)
