import json
import subprocess
import sys
from configparser import ConfigParser
from zipfile import ZipFile

from tests.project import copy_project, set_version


def files_in(folder, prefix):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {f"{prefix}/{path.relative_to(folder).as_posix()}" for path in paths}


def test_a_wheel_holds_every_file_and_runs_the_demo_from_any_folder(tmp_path, cli):
    project = copy_project(tmp_path / "project")
    sources = files_in(project / "sitespiders", "sitespiders")
    sources |= files_in(project / "descriptions", "sitespiders/descriptions")
    build = "from setuptools.build_meta import build_wheel; build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=project, check=True, capture_output=True)
    installed = tmp_path / "installed"
    with ZipFile(next(project.glob("dist/*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if name.startswith("sitespiders/")} == sources
        wheel.extractall(installed)
    entry_points = ConfigParser()
    entry_points.read(installed.glob("*.dist-info/entry_points.txt"))
    assert entry_points["console_scripts"]["sitespiders"] == "sitespiders.__main__:main"

    set_version(installed / "sitespiders", "from-the-wheel")
    outputs = ("-O", "offers.json", "--report", "report.html", "-L", "INFO")
    demo = cli("demo", *outputs, allow_loopback=False, env={"PYTHONPATH": str(installed)})

    assert demo.returncode == 0, demo.stderr
    assert "sitespiders/from-the-wheel" in demo.stderr
    assert "not recorded" not in demo.stderr
    offers = json.loads((tmp_path / "offers.json").read_text())
    assert len({offer["site"] for offer in offers}) >= 4
    assert offers[0]["url"] in (tmp_path / "report.html").read_text()
