import json
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

from packaging.specifiers import SpecifierSet

PROJECT = Path(__file__).parents[2]
VERSION = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]


def test_the_bundle_holds_this_version_with_its_entry_point_and_pins(tmp_path):
    subprocess.run([sys.executable, PROJECT / "packaging/mcpb/build.py", tmp_path], check=True)
    with ZipFile(tmp_path / f"bozza-{VERSION}.mcpb") as bundle:
        manifest = json.loads(bundle.read("manifest.json"))
        pyproject = tomllib.loads(bundle.read("pyproject.toml").decode())
        python = bundle.read(".python-version").decode().strip()
        names = set(bundle.namelist())
    assert manifest["version"] == VERSION
    allowed = pyproject["project"]["requires-python"]
    assert manifest["compatibility"]["runtimes"]["python"] == allowed
    assert list(SpecifierSet(allowed).filter([python, "3.15"])) == [python]
    assert f"--python {python}" in " ".join(manifest["server"]["mcp_config"]["args"])
    assert f"--python {python}" in (PROJECT / "README.md").read_text(encoding="utf-8")
    assert {manifest["server"]["entry_point"], pyproject["project"]["readme"], "src/bozza/py.typed"} <= names
    assert any(pin.startswith("mcp==") for pin in pyproject["tool"]["uv"]["constraint-dependencies"])


def test_the_registry_entry_names_this_version():
    server = json.loads((PROJECT / "server.json").read_text(encoding="utf-8"))
    assert {server["version"], *(package["version"] for package in server["packages"])} == {VERSION}
    assert len(server["description"]) <= 100
