"""Where the kinds of paper live. A new country's `papers` package is found without being listed."""

import pkgutil
from pathlib import Path

from bozza import countries

KIND_PACKAGES = (
    "bozza.documents.kinds",
    *(
        f"{countries.__name__}.{country.name}.papers"
        for country in pkgutil.iter_modules(countries.__path__)
        if Path(countries.__path__[0], country.name, "papers").is_dir()
    ),
)
