"""Jinja templates that speak one language."""

from functools import partial

from jinja2 import Environment, PackageLoader, StrictUndefined

from bozza.i18n.formats import day, euros_text, local_number, moment
from bozza.i18n.text import Language, Text, translations


def templates(package: str, language: Language) -> Environment:
    """Those in the package's `templates` folder. They say their own words with `_()`, and a `Text` with `say()`."""
    environment = Environment(
        loader=PackageLoader(package),
        extensions=["jinja2.ext.i18n"],
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.install_gettext_translations(translations(language))  # type: ignore[attr-defined]
    environment.globals.update(
        language=language,
        say=partial(Text.say, language=language),
        euros=partial(euros_text, language=language),
        number=partial(local_number, language=language),
        day=day,
        moment=moment,
    )
    return environment
