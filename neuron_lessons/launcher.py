"""The `neuron-lessons` command: fill a learner's folder and open it, or print progress."""

import argparse
import glob
import importlib.util
import os
import sys
from pathlib import Path
from urllib.parse import quote

from neuron_lessons import register
from neuron_lessons.course import FIRST_LESSON, LEDGER, LESSONS
from neuron_lessons.folder import BACKUP, Folder

__all__ = ["FIRST_LESSON", "LESSONS", "main"]

_USUAL_NAME = "my-lessons"
_NEWS = {
    "updated": f"Brought up to date, with the old files kept in {BACKUP}/: {{}}.",
    "edited": "Kept your own version of: {}. For a fresh copy, rename yours and start again.",
    "outdated": "Kept your own version, although a newer one exists, of: {}. "
    "Start with --newer to get it beside yours.",
    "beside": "The newer version is beside yours: {}.",
    "failed": "Could not be brought in: {}.",
}


def _usual_folder() -> str:
    """The learner's folder that the command is run in or beside. Failing that, a new one."""
    here = Path.cwd()
    for place in [here, here / _USUAL_NAME, *here.parents]:
        # The first release left no ledger. Under another name, a first page may be a stray one.
        first_release = place.name == _USUAL_NAME and os.path.lexists(place / FIRST_LESSON)
        if first_release or os.path.lexists(place / LEDGER):
            return str(place)
    return _USUAL_NAME


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="neuron-lessons",
        description="Copy the lessons into FOLDER, update those that you have not changed, and "
        "open them where you stopped. Other options go on to JupyterLab.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("folder", metavar="FOLDER", nargs="?")
    add("--copy-only", action="store_true", help="do not open JupyterLab")
    add("--newer", action="store_true", help="put newer versions beside the files you changed")
    add("--hub", action="store_true", help="run as a learner's server under JupyterHub")
    add("--progress", metavar="FOLDER", nargs="*", help="only print these learners' progress")
    add("--csv", action="store_true", help="with --progress: print it for a spreadsheet")
    return parser


def _join_values(arguments: list[str], own: set[str]) -> list[str]:
    """Turn `--port 9999` into `--port=9999`, so that the value is not taken for the folder."""
    from jupyterlab.labapp import LabApp

    flags = {name.replace("_", "-") for name in own}
    for names in LabApp.flags:
        flags.update([names] if isinstance(names, str) else names)
    joined: list[str] = []
    for argument in arguments:
        last = joined[-1] if joined else ""
        wants_value = last.startswith("-") and "=" not in last and last.lstrip("-") not in flags
        if wants_value and not argument.startswith("-"):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


def _print_progress(names: list[str], as_csv: bool) -> None:
    places = []
    for path in (Path(name).expanduser() for name in names):
        # Windows leaves a * to the program.
        matches = [] if os.path.lexists(path) else glob.glob(str(path))  # noqa: PTH207
        places += sorted(map(Path, matches)) or [path]
    learners = register.read_class(places)
    if as_csv:
        sys.stdout.buffer.write(register.as_csv(learners))
    else:
        _say(register.as_text(learners))
    sys.stdout.flush()
    if troubles := [f"{name}: {each.trouble}." for name, each in learners.items() if each.trouble]:
        sys.exit("\n".join(map(register.printable, troubles)))


def _say(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)


def _fill(folder: Folder, newer: bool) -> None:
    if LESSONS in folder.path.parents:  # The copies would then count as lessons themselves.
        sys.exit(f"{folder.path} is among the course's own files. Name another folder.")
    outcomes = folder.update(newer)
    if not os.path.lexists(folder.path / FIRST_LESSON):
        reason = outcomes["failed"][0]
        sys.exit(f"{folder.path} cannot take the lessons: {reason}. Name another folder.")
    _say(f"Your lessons are in {folder.path} ({len(outcomes['added'])} files added).")
    for outcome, sentence in _NEWS.items():
        if outcomes[outcome]:
            _say(sentence.format(", ".join(outcomes[outcome])))


def _open(folder: Folder, for_jupyter: list[str], hub: bool) -> None:
    # Prefer this environment's kernel to a "python3" that the learner installed elsewhere.
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")
    os.chdir(folder.path)
    page = f"/lab/tree/{quote(folder.stopped_at, errors='surrogateescape')}"
    if hub:
        from jupyterhub.singleuser import main as serve

        os.environ.update(JUPYTERHUB_ROOT_DIR=str(folder.path), JUPYTERHUB_DEFAULT_URL=page)
        sys.argv[1:] = for_jupyter
        serve()
    else:
        from jupyterlab.labapp import LabApp

        start = [f"--ServerApp.root_dir={folder.path}", f"--LabApp.default_url={page}"]
        LabApp.launch_instance([*start, *for_jupyter])


def main(arguments: list[str] | None = None) -> None:
    parser, given = _parser(), sys.argv[1:] if arguments is None else arguments
    options, for_jupyter = parser.parse_known_args(given)
    if options.progress is not None:
        # Folders may stand before and after the options.
        if unknown := [each for each in for_jupyter if each.startswith("-")]:
            parser.error(f"{unknown[0]} does not go with --progress")
        names = [each for each in given if not each.startswith("-")]
        names += [each for each in options.progress if each not in names]
        return _print_progress(names or [_usual_folder()], options.csv)
    if options.csv:
        parser.error("--csv goes with --progress")
    if options.hub and not importlib.util.find_spec("jupyterhub"):
        parser.error("--hub needs the package jupyterhub in this environment")
    # jsonschema can do without this checker of addresses, whose import is half of a server's start.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if for_jupyter:
        options, for_jupyter = parser.parse_known_args(_join_values(given, set(vars(options))))
    if options.hub:
        os.umask(0o077)  # On Debian, for one, learners can read each other's home folders.
    folder = Folder(Path(options.folder or _usual_folder()).expanduser().resolve())
    _fill(folder, options.newer)
    if not options.copy_only:
        _open(folder, for_jupyter, options.hub)


if __name__ == "__main__":
    main()
