"""Set up Neuron Lessons in .venv, then open it (`python start.py`), test it (`... test`) or build
its website (`... website`)."""

import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
STAMP = VENV / "neuron-lessons-installed"
# Newer Pythons wait for wheels of every dependency. Keep this in step with pyproject.toml.
OLDEST, NEWEST = (3, 11), (3, 14)
GET_PYTHON = (
    "Install Python 3.13 from https://www.python.org, then run `py -3.13 start.py` on Windows or "
    "`python3.13 start.py` elsewhere."
)
STOPPED = "Stopped. Run the same command again to carry on."
CHECKS = (
    ["ruff", "check"],
    ["ruff", "format", "--check"],
    ["mypy"],
    ["pytest", "-n", "2", "-m", "not thorough"],
)


def dotted(version: "tuple[int, ...]") -> str:
    return ".".join(map(str, version))


def obstacle(version: "tuple[int, ...]", platform: str, free_threaded: bool = False) -> str:
    """Why the course cannot run on this Python, with the remedy; empty if it can."""
    if not OLDEST <= version <= NEWEST:
        return (
            f"Neuron Lessons needs Python {dotted(OLDEST)} to {dotted(NEWEST)}, and this is "
            f"{dotted(version)}. {GET_PYTHON}"
        )
    if free_threaded and platform.startswith("win"):
        return f"On Windows, JAX does not run on a free-threaded Python. {GET_PYTHON}"
    if platform.startswith("macosx") and platform.endswith("x86_64"):
        return (
            "JAX does not run on an Intel Mac or an Intel build of Python. On Apple silicon, use "
            "Python from https://www.python.org; otherwise the course's website or a hub."
        )
    if platform in ("win32", "win-arm64"):
        return (
            "On Windows, JAX needs 64-bit Python for Intel or AMD processors. Install that from "
            "https://www.python.org, or use WSL or a hosted JupyterLab."
        )
    if not platform.endswith(("x86_64", "amd64", "aarch64", "arm64")):
        return f"JAX does not run on {platform}. Use a 64-bit computer or a hosted JupyterLab."
    return ""


def refuse_an_unusable_python() -> None:
    platform = sysconfig.get_platform()
    if sys.platform == "darwin":
        # A universal build names both processors: ask which one is running.
        platform = f"macosx-{os.uname().machine}"
    free_threaded = bool(sysconfig.get_config_var("Py_GIL_DISABLED"))
    problem = obstacle(tuple(sys.version_info[:2]), platform, free_threaded)
    if problem:
        sys.exit(problem)


def succeeds(*command: object, quiet: bool = False) -> bool:
    output = subprocess.DEVNULL if quiet else None
    try:
        child = subprocess.Popen(list(map(str, command)), cwd=ROOT, stdout=output, stderr=output)
    except OSError:
        return False
    with child:
        try:
            return child.wait() == 0
        finally:
            child.terminate()  # If this script is stopped, so is what it started.


def venv_is_usable() -> bool:
    # It prints nothing: `pip --version` fails on a path that the Windows code page cannot spell.
    probe = "import pip, start; start.refuse_an_unusable_python()"
    return succeeds(PYTHON, "-E", "-c", probe, quiet=True)


def create_venv() -> None:
    refuse_an_unusable_python()
    has_venv = all(map(importlib.util.find_spec, ["venv", "ensurepip"]))
    if not (has_venv and succeeds(sys.executable, "-m", "venv", "--clear", VENV)):
        sys.exit(
            f"Python could not create {VENV}. Make sure that you may write there and that the "
            "venv module is installed (Debian and Ubuntu: sudo apt install python3-venv)."
        )


def install(extras: str) -> None:
    """Do nothing if the stamp, written last, shows a finished install of this pyproject.toml."""
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    installed = STAMP.read_text() if STAMP.exists() else ""
    if installed in (recipe + extras, recipe + "[test]") and PYTHON.exists():
        return
    repair = [] if installed else ["--force-reinstall"]
    if not venv_is_usable():
        create_venv()
        repair = []
    print("Setting up. The first time, this downloads about 300 MB.", flush=True)
    STAMP.write_text("")
    if not succeeds(PYTHON, "-m", "pip", "install", *repair, "--editable", "." + extras):
        sys.exit(
            "The install did not finish; pip's reason is above. If that is the connection or a "
            "full disk, mend it and run this again. If pip could not find or build a package, "
            "delete .venv and use Python 3.13."
        )
    STAMP.write_text(recipe + extras)


def find_npm() -> str:
    npm = shutil.which("npm")
    if not (npm and shutil.which("node")):
        sys.exit(
            "Building the website needs Node.js, with its npm. Get it from https://nodejs.org, and "
            "run this again. The lessons themselves do not need it."
        )
    return npm


def build_website(arguments: "list[str]") -> bool:
    find_npm()  # Before the long download.
    install("[test]" if "--check" in arguments else "")
    if not succeeds(PYTHON, "-m", "pip", "install", "-qr", "tools/website/requirements.txt"):
        sys.exit("Sphinx could not be installed. Check the connection, then run this again.")
    return succeeds(PYTHON, "-m", "tools.website", *arguments)


def main(arguments: "list[str]") -> int:
    if arguments[:1] == ["website"]:
        return 0 if build_website(arguments[1:]) else 1
    testing = arguments[:1] == ["test"]
    install("[test]" if testing else "")
    if testing:
        return 0 if all(succeeds(PYTHON, "-m", *check) for check in CHECKS) else 1
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for JupyterLab, which asks first.
    return 0 if succeeds(PYTHON, "-m", "neuron_lessons.launcher", *arguments) else 1


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(STOPPED))
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(STOPPED)
