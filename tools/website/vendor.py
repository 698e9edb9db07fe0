"""Fetch what the site serves from other projects: Pyodide, its wheels, and KaTeX's styles."""

import hashlib
import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from start import find_npm
from tools.website import HERE, ROOT, WORK
from tools.website.in_browser import SHIPPED

_PYODIDE = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "python_stdlib.zip"]
_WHEELS_FOR = ["--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32"]


def fetch() -> Path:
    """The folder with node_modules and wheels. It is downloaded once for each set of versions."""
    npm = find_npm()
    package, wheels = HERE / "package.json", HERE / "browser-requirements.txt"
    versions = hashlib.sha256(package.read_bytes() + wheels.read_bytes()).hexdigest()
    folder = WORK / "downloads"
    if not (folder / versions).exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        shutil.copy(package, folder)
        pip = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", "wheels", "--no-deps"]
        for command in (
            [npm, "install", "--no-package-lock", "--ignore-scripts", "--no-audit", "--no-fund"],
            [*pip, "--only-binary=:all:", *_WHEELS_FOR, "--requirement", str(wheels)],
        ):
            if subprocess.call(command, cwd=folder):
                sys.exit("A download did not finish. Check the connection, and run this again.")
        (folder / versions).touch()
    return folder


def add_katex(downloads: Path, folder: Path) -> None:
    katex = downloads / "node_modules" / "katex"
    others = shutil.ignore_patterns("*.ttf", "*.woff")  # Every browser of today takes woff2.
    shutil.copytree(katex / "dist" / "fonts", folder / "fonts", ignore=others)
    for file in (katex / "dist" / "katex.min.css", katex / "LICENSE"):
        shutil.copy(file, folder)


def zip_lessons(target: Path) -> None:
    """Our own modules, with no __init__.py above them, since that may import ipywidgets."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in SHIPPED:
            path = ROOT.joinpath(*name.split("."))
            for file in sorted(path.glob("*.py")) or [path.with_suffix(".py")]:
                archive.write(file, file.relative_to(ROOT))


def add_python(downloads: Path, folder: Path) -> None:
    """Pyodide, and the archives that worker.js unpacks into it."""
    folder.mkdir(parents=True)
    wheels = sorted((downloads / "wheels").glob("*.whl"))
    pyodide = downloads / "node_modules" / "pyodide"
    for file in [pyodide / name for name in [*_PYODIDE, "pyodide-lock.json"]] + wheels:
        shutil.copy(file, folder)
    zip_lessons(folder / "lessons.zip")
    archives = [wheel.name for wheel in wheels] + ["lessons.zip"]
    # For the progress bar. A worker cannot watch the scripts arrive, so they do not count.
    size = sum(file.stat().st_size for file in folder.iterdir() if file.suffix != ".mjs")
    (folder / "contents.json").write_text(json.dumps({"archives": archives, "bytes": size}))
