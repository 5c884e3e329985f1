import gzip
import json
import socket
import ssl
import threading
import zlib
from datetime import UTC, datetime, timedelta

import brotli
import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from sitespiders.middlewares.body_limit import zstd
from sitespiders.outcomes import Status
from tests.crawls import ask, listing, shop
from tests.loopback import Reply

PACKERS = [
    ("identity", bytes),
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda body: zlib.compress(body, wbits=-15)),
    ("br", lambda body: brotli.compress(body, quality=1)),
    ("zstd", zstd.compress),
]


@pytest.mark.parametrize(("encoding", "pack"), PACKERS)
def test_a_body_is_cut_after_decompression(serve, caplog, encoding, pack):
    page = listing("a", "b", "c", after=" " * 1_000_000).encode()
    server = serve({"/search": Reply(pack(page), headers={"Content-Encoding": encoding})})
    assert ask(shop(server)).names == ["a", "b", "c"]
    cut = ask(shop(server), settings={"PAGE_MAX_BYTES": 20_000})
    assert (cut.names, cut.outcome.status) == (["a", "b"], Status.PARTIAL)
    assert "PAGE_MAX_BYTES" in caplog.text


@pytest.mark.parametrize(("encoding", "pack"), PACKERS[1:])
def test_a_packed_stream_that_breaks_off_gives_no_offer(serve, encoding, pack):
    body = pack(listing("a", "b").encode())[:-12]
    server = serve({"/search": Reply(body, headers={"Content-Encoding": encoding})})
    result = ask(shop(server))
    assert (result.offers, result.outcome.status) == ([], Status.FAILED)


def test_gzip_in_several_members(serve):
    body = b"".join(gzip.compress(listing(name).encode()) for name in "ab")
    server = serve({"/search": Reply(body, headers={"Content-Encoding": "gzip"})})
    assert ask(shop(server)).names == ["a", "b"]


def test_half_a_price_is_no_price(serve):
    page = "<h1>Tea</h1><b>$1299.00</b>"
    policy = {".": {"name": {"css": "h1"}, "price": {"css": "b"}}}
    settings = {"PAGE_MAX_BYTES": page.index("99")}
    (offer,) = ask(shop(serve({"/search": page}), POLICY=policy), settings=settings).offers
    assert (offer.name, offer.price) == ("Tea", None)


def test_a_body_that_is_not_what_it_says(serve):
    server = serve(
        {"/search": Reply(b"\x1f\x8b\x08 rubbish!!", headers={"Content-Encoding": "br"})}
    )
    assert "can't be decompressed" in ask(shop(server)).outcome.cause


@pytest.fixture
def tls(tmp_path):
    """A server's context, with a self-signed certificate that names no host."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=127.0.0.1")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(1))
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    (tmp_path / "own.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
        + builder.sign(key, hashes.SHA256()).public_bytes(pem)
    )
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "own.pem")
    return tls


def test_certificates_are_verified(serve, tls):
    server = serve({"/search": listing("a")}, tls=tls)
    assert "certificate" in ask(shop(server)).outcome.cause
    assert ask(shop(server), settings={"DOWNLOAD_VERIFY_CERTIFICATES": False}).names == ["a"]


def test_a_failed_connection_is_told_in_plain_words(serve):
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def hang_up():
            connection, _ = listener.accept()
            with connection:
                connection.recv(65_536)

        threading.Thread(target=hang_up, daemon=True).start()
        plain, once = serve({}), {"RETRY_TIMES": 0, "ROBOTSTXT_OBEY": False}
        closing = shop(plain, QHANDL=f"http://127.0.0.1:{listener.getsockname()[1]}/search")
        cause = ask(closing, settings=once).outcome.cause
    assert cause == "the connection was closed before an answer"
    no_tls = shop(plain, QHANDL=plain.url.replace("http:", "https:"))
    assert ask(no_tls, settings=once).outcome.cause.startswith("no secure connection could be made")


def test_descriptions_of_one_host_share_its_delay(serve, tmp_path):
    server = serve({"/search": listing("a")})
    for name in ("books", "toys"):
        (tmp_path / f"{name}.json").write_text(json.dumps(shop(server, DELAY=0.3)))
    ask(None, settings={"DESCRIPTIONS_DIR": tmp_path, "DOWNLOAD_DELAY_JITTER": 0})
    first, second = server.pages
    assert second.time - first.time > 0.15
