"""What a release holds."""

import re
from pathlib import Path
from typing import Annotated

from charset_normalizer import from_bytes
from packaging.utils import InvalidWheelFilename, parse_wheel_filename
from packaging.version import Version
from pydantic import Field

from bozza.core.errors import UsageError
from bozza.core.model import Value
from bozza.i18n import tr

# The one target with a fixed name. Its signed `custom` field is the `Release`, which names the others.
REQUIREMENTS = "requirements.txt"

WheelName = Annotated[str, Field(pattern=r"^[\w.+!-]+\.whl$")]

_PIN = re.compile(r"[\w.-]+(\[[\w.,-]+\])?\s*==\s*[\w.+!]+\s*(;((?!--).)+)?(?P<hashes>(\s*--hash[= ]\w+:\w+)*)")


class Release(Value):
    """The files of one version of Bozza."""

    wheel: WheelName
    dependencies: tuple[WheelName, ...] = ()

    @property
    def version(self) -> Version:
        return parse_wheel_filename(self.wheel)[1]

    @property
    def files(self) -> tuple[str, ...]:
        return (REQUIREMENTS, self.wheel, *self.dependencies)


def gather(wheel: Path, requirements: Path, wheelhouse: Path | None) -> tuple[Release, dict[str, bytes]]:
    """A release and its files by name. Refused unless its signature would cover everything that gets installed."""
    _check_is_bozza(wheel)
    dependencies = sorted(set(wheelhouse.glob("*.whl")) - set(wheelhouse.glob("bozza-*"))) if wheelhouse else []
    if wheelhouse and not dependencies:
        raise UsageError(
            "no_wheels",
            tr("{wheelhouse} holds no wheels of dependencies. Fill it with `pip wheel`.").format(wheelhouse=wheelhouse),
        )
    pins = _pins(requirements, need_hashes=not dependencies)
    release = Release(wheel=wheel.name, dependencies=tuple(path.name for path in dependencies))
    return release, {REQUIREMENTS: pins.encode()} | {path.name: path.read_bytes() for path in (wheel, *dependencies)}


def _check_is_bozza(wheel: Path) -> None:
    try:
        name = parse_wheel_filename(wheel.name)[0]
    except InvalidWheelFilename:
        name = None
    if name != "bozza":
        raise UsageError(
            "not_a_bozza_wheel", tr("{name} is not a wheel of Bozza. Make one with `uv build`.").format(name=wheel.name)
        )


def _pins(requirements: Path, need_hashes: bool) -> str:
    text = str(from_bytes(requirements.read_bytes()).best() or "")
    lines = (line.partition("#")[0].strip() for line in re.sub(r"\\(\r\n?|\n)", " ", text).splitlines())
    pins = [" ".join(line.split()) for line in lines if line]
    cure = tr("Write the file with `uv pip compile --generate-hashes`.")
    if not pins:
        raise UsageError(
            "unpinned_requirement",
            tr("{requirements} lists no requirement. {cure}").format(requirements=requirements, cure=cure),
        )
    for pin in pins:
        match = _PIN.fullmatch(pin)
        if not match or (need_hashes and not match["hashes"]):
            lacking = tr("has no hash") if match else tr("is not pinned to one version")
            raise UsageError(
                "unpinned_requirement",
                tr("In {requirements}, {pin!r} {lacking}. {cure}").format(
                    requirements=requirements, pin=pin[:60], lacking=lacking, cure=cure
                ),
            )
    return "\n".join(pins) + "\n"
