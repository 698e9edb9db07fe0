"""Build the website into build/website. Naming chapters (01 lab) leaves the others without code."""

import argparse
import hashlib
import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import nbformat

from tools.website import ROOT, SITE, WORK, book, vendor
from tools.website.markup import NO_MODEL, Panel

_INPUTS = ["helpers/**/*.py", "notebooks/data/*", "tools/website/*/*.py"]
_ENVIRONMENT = {"PYTHONPATH": str(ROOT), "HF_HUB_OFFLINE": "1"}  # A build downloads no model.
_MOST_BYTES, _LEAST_LIVE = 70e6, 0.9


def _fingerprint(notebook: Path) -> str:
    """Of all that a chapter's panels depend on. Its prose is no part of that."""
    cells = [c for c in nbformat.read(notebook, 4).cells if c.cell_type == "code"]
    code = [(cell.id, cell.source, cell.metadata.get("tags")) for cell in cells]
    versions = list(map(version, ["jax", "keras", "matplotlib", "numpy"]))
    digest = hashlib.sha256(repr([code, versions]).encode())
    for file in sorted(file for each in _INPUTS for file in ROOT.glob(each) if file.is_file()):
        digest.update(file.read_bytes())
    return digest.hexdigest()


def panels_of(notebook: Path) -> list[Panel]:
    """Run the chapter in a process of its own, unless an earlier build's panels still hold."""
    folder, fingerprint = WORK / "panels" / notebook.stem, _fingerprint(notebook)
    if not (folder / fingerprint).exists():
        print(f"Running {notebook.name}", flush=True)
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        command = [sys.executable, "-m", "tools.website.panels.chapter", str(notebook), str(folder)]
        if subprocess.call(command, cwd=ROOT, env=os.environ | _ENVIRONMENT):
            sys.exit(f"{notebook.name} stopped with the error above.")
    panels = json.loads((folder / "panels.json").read_text())
    if not any(panel.get("why") == NO_MODEL for panel in panels):  # The next build may have it.
        (folder / fingerprint).touch()
    return panels


def report(panels: list[Panel]) -> list[str]:
    """Print what became of the panels, and return the targets that the site misses."""
    kinds = [panel["kind"] for panel in panels]
    size = sum(file.stat().st_size for file in SITE.rglob("*") if file.is_file())
    print(
        f"{SITE}: {size / 1e6:.1f} MB. Panels: {kinds.count('recorded')} recorded, "
        f"{kinds.count('python')} run by Python in the browser, {kinds.count('lab')} live "
        f"labs, {kinds.count('still')} only pictures."
    )
    for panel in panels:
        if panel["kind"] == "still":
            print(f"  {panel['name']} is a picture: {panel.get('reason', panel['why'])}")
        elif "coarser" in panel:
            print(f"  {panel['name']} has coarser sliders: {panel['coarser']}")
    live = kinds.count("recorded") + kinds.count("python")
    missed = []
    if live < _LEAST_LIVE * (live + sum("reason" in panel for panel in panels)):
        missed.append(f"Fewer than {_LEAST_LIVE:.0%} of the panels are live.")
    if size > _MOST_BYTES:
        missed.append(f"The site is over {_MOST_BYTES / 1e6:.0f} MB.")
    return missed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python start.py website", description=__doc__)
    parser.add_argument("chapters", nargs="*", help="parts of the notebooks' names")
    parser.add_argument("--check", action="store_true", help="then try every page in Chromium")
    parser.add_argument("--jobs", type=int, default=2, help="chapters to run at a time")
    options, notebooks = parser.parse_args(), sorted(ROOT.glob("notebooks/*.ipynb"))
    for part in options.chapters:
        if not any(part in path.stem for path in notebooks):
            parser.error(f"no chapter has {part!r} in its name")
    chosen = [n for n in notebooks if any(part in n.stem for part in options.chapters or [""])]
    downloads = vendor.fetch()
    with ThreadPoolExecutor(max(1, options.jobs)) as pool:
        recorded = dict(zip(chosen, pool.map(panels_of, chosen), strict=True))
    faults = [] if book.build(recorded, downloads, SITE) else ["Sphinx gave the warnings above."]
    faults += report([panel for panels in recorded.values() for panel in panels])
    print(f"To see it: python -m http.server --bind 127.0.0.1 --directory {SITE}", flush=True)
    if options.check:
        from tools.website import check  # Only this needs Playwright.

        faults += check.faults()
        print(f"Faults that the check found: {len(faults)}", flush=True)
    sys.exit("\n".join(faults) or 0)


if __name__ == "__main__":
    main()
