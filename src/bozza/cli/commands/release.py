"""`bozza release`: publishing, installing and rolling back signed releases."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bozza.cli.language import local
from bozza.cli.output import JsonFlag, print_json
from bozza.i18n import cause_of, tr

if TYPE_CHECKING:
    from bozza.release.installation import Installation

app = typer.Typer()
release = typer.Typer(help=local("Publish, install and roll back signed releases."), no_args_is_help=True)
app.add_typer(release, name="release")

Source = Annotated[str, typer.Argument(help=local("The folder or URL of the releases."))]
Repository = Annotated[Path, typer.Argument(help=local("The folder of the releases."), file_okay=False)]
KeysFolder = Annotated[Path, typer.Option("--keys", help=local("The folder made by `bozza release keys`."))]
Days = Annotated[int, typer.Option(min=1, max=365, help=local("Days until the release must be refreshed."))]
RootFile = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, help=local("The publisher's root.json, until the first install.")),
]
Prefix = Annotated[
    Path | None, typer.Option(envvar="BOZZA_PREFIX", help=local("The folder of the installed versions."))
]
Wait = Annotated[int, typer.Option(min=1, help=local("Seconds that a version has to become ready."))]


@release.command()
def keys(folder: Annotated[Path, typer.Argument(file_okay=False)], as_json: JsonFlag = False) -> None:
    """Create a publisher's signing keys in a new folder."""
    from bozza.release.keys import Keys

    made = Keys(folder)
    with _explaining_disk_errors():
        made.create()
    _say(
        as_json,
        local("Keep the .pem files secret. Give {root_file} to whoever installs.").format(root_file=made.root_file),
        root=str(made.root_file),
    )


@release.command()
def build(
    repository: Repository,
    wheel: Annotated[Path, typer.Option(exists=True, dir_okay=False, help="Bozza's wheel.")],
    requirements: Annotated[Path, typer.Option(exists=True, dir_okay=False, help=local("Its pinned requirements."))],
    keys_folder: KeysFolder,
    wheelhouse: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help=local("Their wheels, to install without a network.")),
    ] = None,
    days: Days = 30,
    as_json: JsonFlag = False,
) -> None:
    """Sign a wheel and its requirements as the newest release."""
    from bozza.release.contents import gather
    from bozza.release.keys import Keys
    from bozza.release.publisher import Publisher

    with _explaining_disk_errors():
        built, files = gather(wheel, requirements, wheelhouse)
        expires = Publisher(repository, Keys(keys_folder)).publish(built, files, timedelta(days))
    sentence = local("Signed version {version}. Refresh it before {expires:%Y-%m-%d}.").format(
        version=built.version, expires=expires
    )
    _say(as_json, sentence, version=str(built.version), expires=expires.isoformat())


@release.command()
def refresh(repository: Repository, keys_folder: KeysFolder, days: Days = 30, as_json: JsonFlag = False) -> None:
    """Sign the timestamp again, so that the release stays installable."""
    from bozza.release.keys import Keys
    from bozza.release.publisher import Publisher

    with _explaining_disk_errors():
        expires = Publisher(repository, Keys(keys_folder)).refresh(timedelta(days))
    _say(
        as_json,
        local("Refresh it again before {expires:%Y-%m-%d}.").format(expires=expires),
        expires=expires.isoformat(),
    )


@release.command()
def verify(source: Source, root: RootFile = None, prefix: Prefix = None, as_json: JsonFlag = False) -> None:
    """Check a release's signatures, files and age. Changes nothing."""
    with _explaining_disk_errors():
        version = _installation(prefix).verify(source, root).version
    _say(
        as_json,
        local("Version {version} is intact, unexpired and signed by the trusted publisher.").format(version=version),
        version=str(version),
    )


@release.command()
def install(
    source: Source, root: RootFile = None, prefix: Prefix = None, wait: Wait = 120, as_json: JsonFlag = False
) -> None:
    """Install a release beside the running one, and switch if it proves ready."""
    installation = _installation(prefix)
    with _explaining_disk_errors():
        switched = installation.install(source, root, wait)
    _show(installation, as_json, switched=switched)


@release.command()
def rollback(prefix: Prefix = None, wait: Wait = 120, as_json: JsonFlag = False) -> None:
    """Switch back to the previous version. Records stay as they are."""
    installation = _installation(prefix)
    with _explaining_disk_errors():
        installation.roll_back(wait)
    _show(installation, as_json, switched=True)


@release.command()
def status(prefix: Prefix = None, as_json: JsonFlag = False) -> None:
    """Show the version in use, and those to roll back to."""
    with _explaining_disk_errors():
        _show(_installation(prefix), as_json, switched=False)


def _installation(prefix: Path | None) -> "Installation":
    import platformdirs

    from bozza.release.installation import Installation

    return Installation(prefix or platformdirs.user_data_path("bozza-releases"))


def _show(installation: "Installation", as_json: bool, switched: bool) -> None:
    version, *earlier = installation.versions() or [""]
    lines = [
        local("{launcher} runs version {version}.").format(launcher=installation.launcher, version=version)
        if version
        else local("No release is installed.")
    ]
    if earlier:
        lines.append(local("Earlier versions: {earlier}.").format(earlier=", ".join(earlier)))
    if switched:
        lines.append(local("Restart any running Bozza to use it."))
    launcher = str(installation.launcher) if version else None
    _say(as_json, "\n".join(lines), version=version or None, earlier=earlier, launcher=launcher, switched=switched)


def _say(as_json: bool, sentence: str, **facts: object) -> None:
    if as_json:
        print_json(facts)
    else:
        print(sentence)


@contextmanager
def _explaining_disk_errors() -> Iterator[None]:
    from bozza.core.errors import BozzaError

    try:
        yield
    except OSError as error:
        message = tr("{filename}: {why}. Check the path, its permissions and free space.").format(
            filename=error.filename or tr("A file"), why=cause_of(error)
        )
        raise BozzaError("disk_error", message) from error
