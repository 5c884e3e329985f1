import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from sitespiders.extraction.page_content import PageContent
from sitespiders.items import Offer
from sitespiders.middlewares.cache import result_cache
from sitespiders.middlewares.cache.storage import CacheStorage, Slot
from sitespiders.outcomes import PageError, Status

WRITER = """
import sys
from pathlib import Path
from sitespiders.middlewares.cache.storage import Slot, CacheStorage
store = CacheStorage(Path(sys.argv[1]), 10**8)
print(flush=True)
sys.stdin.read()
for number in range(200):
    store.put(Slot(f"{sys.argv[2]} {number}".encode()), b"%d" % number * 1000)
store.close()
"""


def test_the_oldest_entries_make_room(tmp_path):
    noise, limit = random.Random(1), 500_000
    with closing(CacheStorage(tmp_path, limit)) as store:
        for number in range(100):
            store.put(Slot(b"%d" % number), noise.randbytes(20_000))
        store.put(Slot(b"huge"), noise.randbytes(limit))
        assert sum(path.stat().st_size for path in tmp_path.iterdir()) < limit * 1.3
        kept = [number for number in range(100) if store.get(Slot(b"%d" % number))]
        assert kept == list(range(kept[0], 100)) and len(kept) > 15
    assert store.path.stat().st_size <= limit


def test_processes_write_at_once(tmp_path):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writers = {
        name: subprocess.Popen([sys.executable, "-c", WRITER, tmp_path, name], **pipes)
        for name in "abc"
    }
    for writer in writers.values():
        writer.stdout.readline()
    for writer in writers.values():
        writer.stdin.close()
    with closing(CacheStorage(tmp_path, 10**8)) as store:
        for name, writer in writers.items():
            with writer:
                assert writer.stderr.read() == b""
            for number in range(200):
                assert store.get(Slot(f"{name} {number}".encode())) == b"%d" % number * 1000


def test_a_damaged_value_is_a_miss(tmp_path):
    with closing(CacheStorage(tmp_path, 10**6)) as store:
        store.put(Slot(b"page"), b"price 19.99")
        with closing(sqlite3.connect(store.path, isolation_level=None)) as database:
            [(value,)] = database.execute("SELECT value FROM entries")
            assert b"19.99" in value
            database.execute("UPDATE entries SET value = ?", [value.replace(b"19", b"11")])
        assert store.get(Slot(b"page")) is None


@given(st.text(), st.decimals(allow_nan=False), st.none() | st.sampled_from(Status))
def test_a_result_comes_back_as_it_was(text, price, status):
    offer = Offer(site="a", url=text, price=price, extra={"note": text, "size": None}, twin=text)
    offer.shipping = Decimal("4.50")
    content = PageContent([offer], [text], True, status and PageError(status, text))
    assert repr(result_cache.from_bytes(result_cache.to_bytes(content))) == repr(content)
    assert result_cache.from_bytes(result_cache.to_bytes(content)) == content
