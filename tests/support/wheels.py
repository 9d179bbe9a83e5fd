"""Real builds of Bozza, installed without a network: the libraries are borrowed from the environment of the tests."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

PROJECT = Path(__file__).parents[2]

# The lines of a `.pth` file. Folders named so are not searched for others, so the editable checkout stays out.
LIBRARIES = "".join(f"{folder}\n" for folder in {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")})


def copy_of_project(folder):
    shutil.copytree(PROJECT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "hatch_build.py", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(PROJECT / name, folder)
    return folder


def build(project, out, *flags):
    """The wheel. Without flags it is made from an sdist, which is left beside it."""
    command = [sys.executable, "-m", "build", "--no-isolation", "--outdir", out, *flags, project]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    (wheel,) = out.glob("*.whl")
    return wheel
