import shutil
import zipfile
from pathlib import Path

import sitespiders
from sitespiders.middlewares.cache.result_cache import digest_package


def test_the_key_follows_every_file_in_a_folder_or_an_egg(tmp_path):
    package = shutil.copytree(Path(sitespiders.__file__).parent, tmp_path / "a/sitespiders")
    digests = [digest_package(package)]
    (package / "__pycache__").mkdir(exist_ok=True)
    (package / "__pycache__/urls.pyc").write_bytes(b"compiled")
    with zipfile.ZipFile(shutil.make_archive(tmp_path / "egg", "zip", package.parent)) as egg:
        assert digest_package(zipfile.Path(egg, "sitespiders/")) == digests[0]
    for name in ("urls.py", "vocabulary/en.yaml", "prices/signs.tsv"):
        with (package / name).open("a") as file:
            file.write("\n")
        digests.append(digest_package(package))
    assert len(set(digests)) == 4
