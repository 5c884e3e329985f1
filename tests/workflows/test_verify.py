import shutil

from sitespiders.description.shipped import shipped_folder
from tests.workflows.shops import REDESIGNED, WALL, cards, page

BY_HAND = """\
QHANDL: {url}/search
KEY: q
POLICY:
  /search: {{ROWS: {{css: .card}}, name: {{css: h2}}, price: {{css: .price}}}}
"""


def test_every_fault_is_reported_field_by_field_and_offline(learnt, command, folder, cli):
    assert command("verify").code == 0
    learnt.server.visits.clear()
    learnt.file.write_text(learnt.file.read_text().replace(".price", ".gone"))
    (folder / "a.yaml").write_text("QHANDL: nowhere\n")
    (folder / "z.yaml").write_text("NAME: [\n")
    result = cli("verify")
    assert result.returncode == 1
    assert "row 1 (Aldra steel kettle 1.7 l): price: expected 19.05, got nothing" in result.stdout
    assert "a.yaml:1: QHANDL" in result.stdout
    assert "z.yaml:2: not valid YAML" in result.stdout
    assert "3 descriptions, 3 with faults" in result.stdout
    assert learnt.server.visits == []


def test_a_damaged_sample_is_a_fault_that_recording_mends(learnt, command, folder):
    sample = folder / "shop.sample"
    (sample / "page.gz").write_bytes(b"\x1f\x8b\x08 not gzip at all")
    assert "page.gz: can't be unpacked" in command("verify").out
    (sample / "expected.json").write_text(
        '{"url": "https://a.example", "offers": [{"price": "x"}]}'
    )
    assert "expected.json: offers > price" in command("verify").out
    assert command("verify", "shop", "--record", "--query", "kettle").code == 0
    assert command("verify", "shop").code == 0


def test_live_tells_a_redesign_from_a_wall(learnt, command):
    assert command("verify", "--live").code == 0
    learnt.card = REDESIGNED
    result = command("verify", "--live")
    assert (result.code, "live: layout changed" in result.out) == (1, True)
    learnt.server.routes["/search"] = WALL
    assert "live: blocked" in command("verify", "--live").out
    assert command("verify", "shop", "--record").code == 1
    assert command("verify").code == 0


def test_a_sample_is_recorded_for_a_description_written_by_hand(learnt, command, folder, tmp_path):
    (folder / "hand.yaml").write_text(BY_HAND.format(url=learnt.server.url))
    assert "no sample" in command("verify", "hand").out
    assert "add --query" in command("verify", "hand", "--live").out
    assert "match (6)" in command("verify", "hand", "--record", "--query", "kettle").out
    (tmp_path / "saved.html").write_text(page(cards()), encoding="utf-8")
    assert (
        "match (9)" in command("verify", "hand", "--record", "--page", tmp_path / "saved.html").out
    )


def test_results_that_only_link_to_their_offers_are_sampled_by_a_product(serve, command, folder):
    server = serve({"/s": '<a href="/p/1">Kettle</a>', "/p/1": "<h1>Kettle</h1><b>$5</b>"})
    folder.mkdir()
    (folder / "links.yaml").write_text(
        f"QHANDL: {server.url}/s\nNEXT: [[/s, /p/]]\nPOLICY: {{/p/: {{price: {{css: b}}}}}}"
    )
    assert "match (1)" in command("verify", "links", "--record").out


def test_the_shipped_descriptions_are_valid_and_an_empty_folder_is_not(command, folder):
    assert command("verify").code == 2
    for name in ("demo", "platforms"):
        shutil.copytree(str(shipped_folder() / name), folder / name)
    result = command("verify")
    assert (result.code, result.out.count("platforms/")) == (0, 4)
