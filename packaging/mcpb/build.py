"""Build the MCP bundle: `python packaging/mcpb/build.py [FOLDER]`. The host installs its dependencies with uv."""

import json
import sys
import tomllib
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

HERE = Path(__file__).resolve().parent
PROJECT = HERE.parents[1]
# The host may install before it runs the manifest's command, and would take its newest Python.
PYTHON = "3.13"


def build(folder: Path) -> Path:
    pyproject = (PROJECT / "pyproject.toml").read_text(encoding="utf-8")
    pins = (PROJECT / "requirements.lock").read_text(encoding="utf-8").splitlines()
    sources = [path for path in (PROJECT / "src").rglob("*") if path.is_file() and "__pycache__" not in path.parts]
    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"bozza-{tomllib.loads(pyproject)['project']['version']}.mcpb"
    with ZipFile(target, "w", ZIP_DEFLATED) as bundle:
        bundle.write(HERE / "manifest.json", "manifest.json")
        bundle.writestr(".python-version", f"{PYTHON}\n")
        # Without the pins, the host would pick newer libraries than those tested.
        bundle.writestr("pyproject.toml", f"{pyproject}\n[tool.uv]\nconstraint-dependencies = {json.dumps(pins)}\n")
        for path in [PROJECT / "README.md", PROJECT / "LICENSE", PROJECT / "hatch_build.py", *sorted(sources)]:
            bundle.write(path, path.relative_to(PROJECT))
    return target


if __name__ == "__main__":
    print(build(Path(sys.argv[1]) if len(sys.argv) > 1 else PROJECT / "dist"))
