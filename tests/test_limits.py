"""Past each limit comes a clear refusal, in a process that could not hold what it refuses."""

import gzip
import json
import subprocess
import sys

from tests.crawls import SETTINGS, listing, shop
from tests.loopback import Reply

CAPPED = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (600 * 2**20,) * 2)
from sitespiders import InputError
from sitespiders.runner.crawl import crawl

for path in sys.argv[2:]:
    try:
        print(crawl("site", json.loads(sys.argv[1]), query="a", sites=path).outcomes[0].cause)
    except InputError as refusal:
        print(refusal)
"""


def test_each_limit_under_a_memory_cap(serve, tmp_path):
    def described(page, **keys):
        return json.dumps(shop(serve({"/search": page}), **keys))

    gigabyte = Reply(gzip.compress(b" " * 2**20) * 1024, headers={"Content-Encoding": "gzip"})
    huge_slice = {"node": "0.0.0", "vary": [0, 1, 2], "end": [10**6] * 3}
    aliases = "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    files = {
        "cut at PAGE_MAX_BYTES": described(gigabyte),
        "limit of 2,040 elements": described("<div>" * 1_000_000 + listing("a")),
        "stopped at MAX_PAGES": described(
            lambda visit: listing(visit.params["page"]), PAGES="page", MAX_PAGES=5
        ),
        "limit of 100,000 nodes": described("", POLICY={".": {"name": huge_slice}}),
        "limit of 200,000 values": f"a0: &a0 x\n{aliases}",
        "limit of 50 levels": "[\n" * 100_000,
        "limit of 1,048,576 bytes": "",
    }
    paths = [tmp_path / f"{number}.yaml" for number in range(len(files))]
    for path, text in zip(paths, files.values(), strict=True):
        path.write_text(text)
    with paths[-1].open("w") as sparse:
        sparse.truncate(2**31)
    command = [sys.executable, "-c", CAPPED, json.dumps(SETTINGS), *paths]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    for words, said in zip(files, done.stdout.splitlines(), strict=True):
        assert words in said
