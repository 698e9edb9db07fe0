"""What runs in the reader's browser, on Pyodide. It imports only NumPy and what is in SHIPPED."""

import pkgutil
from typing import Any

# Modules, and whole packages.
SHIPPED = [
    "helpers._checks",
    "helpers._saving",
    "helpers.data",
    "helpers.drawing",
    "helpers.exercises._judging",
    "helpers.formula",
    "helpers.lab",
    "helpers.planes",
    "helpers.plots",
    "helpers.scaling",
    "helpers.sliders.pointer",
    "helpers.words",
    "tools.website.in_browser",
]


def is_shipped(module: str) -> bool:
    return any(f"{module}.".startswith(f"{each}.") for each in SHIPPED)


def call(name: str, *values: Any) -> Any:
    """For worker.js. JavaScript's arrays of bytes become Python's."""
    plain = [each.to_bytes() if hasattr(each, "to_py") else each for each in values]
    return pkgutil.resolve_name(name)(*plain)
