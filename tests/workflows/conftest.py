import pytest

from tests.workflows.shops import Shop, run_command


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "descriptions"


@pytest.fixture
def command(folder, capsys):
    return lambda name, *args: run_command(name, args, folder, capsys)


@pytest.fixture
def learnt(serve, command, folder):
    """A running shop, learnt as `shop`."""
    shop = Shop()
    shop.server, shop.file = serve(shop.routes), folder / "shop.yaml"
    assert command("learn", shop.server.url, "--query", "kettle", "--name", "shop").code == 0
    return shop
