"""The public interface as it is now, found by looking at the running product."""

import importlib
import json
from pathlib import Path

import typer
from pydantic_settings import BaseSettings

import bozza
from bozza.cli.app import build_app
from bozza.connectors.whatsapp.webhook import webhook_app
from bozza.demo.specimens.dossier import TAXPAYER, sample_dossier
from bozza.desk.serving import serving
from bozza.settings import Settings
from tests.support.office import office_at
from tests.support.pki import shared_pki
from tests.support.programs import json_lines, run_bozza
from tests.support.returns import town_row, write_rates
from tests.support.signed import cades

RECORD = Path(__file__).parents[1] / "promises" / "interface.json"

_JSON_COMMANDS = (
    "init",
    "read papers absent.pdf",
    "prepare papers --year 2025",
    "answer domicile.rate=0,8 domicile.threshold=0",
    "explain net_tax",
    "calc --year 2025 employment_income=30000",
    "verify signed.p7m absent.pdf",
    f"check-id {TAXPAYER}",
    "doctor",
    "demo",
    "audit verify",
    "check",
    "sample more",
)


def recorded():
    return json.loads(RECORD.read_bytes())


def commands(group=None, path="bozza"):
    """Each runnable command under its full name."""
    for name, command in (group or typer.main.get_command(build_app())).commands.items():
        if hasattr(command, "commands"):
            yield from commands(command, f"{path} {name}")
        else:
            yield f"{path} {name}", command


def flags(command, *, required=False):
    """An argument goes by its position, since its name is not typed."""
    wanted = [each for each in command.params if each.required or not required]
    arguments = [each for each in wanted if each.param_type_name == "argument"]
    options = [name for each in wanted if each not in arguments for name in (*each.opts, *each.secondary_opts)]
    return [f"argument {position}" for position, _ in enumerate(arguments, 1)] + options


def settings():
    source = Path(bozza.__file__).parent
    for path in source.rglob("*.py"):
        if "Settings):" in path.read_text("utf-8"):
            importlib.import_module(".".join(path.relative_to(source.parent).with_suffix("").parts))
    found, classes = set(), [BaseSettings]
    while classes:
        classes += (each := classes.pop()).__subclasses__()
        if each.__module__.startswith("bozza."):
            found |= {f"{each.model_config['env_prefix']}{name}".upper() for name in each.model_fields}
    return found


def _routes(folder):
    with office_at(folder / "served") as office, serving(office, Settings(home=folder / "served"), "unused") as app:
        desk = [f"{method.upper()} {path}" for path, methods in app.openapi()["paths"].items() for method in methods]
    webhook = [f"{method} {route.path}" for route in webhook_app(None, None).routes for method in route.methods]
    return {"desk": desk, "webhook": webhook}


def _keys(value, path=""):
    if isinstance(value, list):
        return {key for item in value for key in _keys(item, f"{path}[]")}
    if isinstance(value, dict):
        return {key for name, item in value.items() for key in (f"{path}.{name}", *_keys(item, f"{path}.{name}"))}
    return set()


def _json_keys(folder):
    (folder / "papers").mkdir()
    for name, data in sample_dossier(photos=False).items():
        (folder / "papers" / name).write_bytes(data)
    pki = shared_pki()
    (folder / "signed.p7m").write_bytes(cades(b"100", pki.good))
    env = pki.environment(folder) | {"BOZZA_HOME": folder / "home", "BOZZA_KEY_FILE": folder / "key"}
    # A rate that cannot be read, so that `prepare` has questions to show.
    write_rates(folder, 2025, town_row("F205", "MILANO", "MI", ("otto", "Aliquota unica")))
    env["BOZZA_MUNICIPAL_RATES"] = folder
    for line in _JSON_COMMANDS:
        done = run_bozza(*line.split(), "--json", cwd=folder, **env)
        assert done.returncode in (0, 1), done.stderr
        # The names of a paper's fields are kept once for each kind, and what a field holds once for all.
        printed = json_lines(done.stdout)
        keys = {key for each in printed for key in _keys(each) if ".fields." not in key}
        for each in (each for each in printed if "fields" in each):
            keys |= {f"{each['kind']}: {name}" for name in each["fields"]}
            keys |= _keys(list(each["fields"].values()), ".fields")
        yield line.split()[0], keys


def current(folder):
    """By section, then by name: the parts that a program may rely on."""
    parts = {
        "commands": {name: flags(command) for name, command in commands()},
        "required": {name: flags(command, required=True) for name, command in commands()},
        "json": dict(_json_keys(folder)),
        "routes": _routes(folder),
        "settings": {"environment": settings()},
    }
    return {section: {name: sorted(names[name]) for name in sorted(names)} for section, names in parts.items()}


def broken(before, now):
    """What a program written against `before` would miss in `now`, or be newly asked for."""
    for section, names in before.items():
        for name, parts in names.items():
            if name not in now[section]:
                yield f"{section}: {name} is gone"
            elif section == "required":
                yield from (f"{name} now needs {part}" for part in now[section][name] if part not in parts)
            else:
                yield from (f"{section}: {name} lost {part}" for part in parts if part not in now[section][name])
