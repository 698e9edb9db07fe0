"""Time the course: every part, or the parts that are named. Run it on an idle Linux machine."""

import argparse
import os
import platform
import subprocess
import sys
from importlib.metadata import version

PARTS = [
    "panels",
    "chapters",
    "training",
    "lab",
    "pad",
    "helpers",
    "fitting",
    "language",
    "website",
    "memory",
]
_LIBRARIES = ["jax", "keras", "jupyterlab", "ipywidgets", "matplotlib", "bqplot", "scikit-learn"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS, help=", ".join(PARTS))
    parts = parser.parse_args().parts
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part called {unknown.pop()}")
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in _LIBRARIES))
    for part in parts:
        print(f"\n## {part}\n", flush=True)
        # A process each, so that no part finds another's compiled code or leftover memory.
        subprocess.run([sys.executable, "-m", f"tools.benchmarks.{part}"], check=True)


if __name__ == "__main__":
    main()
