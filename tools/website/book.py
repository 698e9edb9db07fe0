"""Lay out Sphinx's sources from the notebooks, the docs and the panels, and build the site."""

import gzip
import io
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from neuron_lessons.course import FIRST_LESSON
from tools.website import HERE, ROOT, WORK, boxes, chapters, lecture, markup, vendor
from tools.website.boxes import Exercise
from tools.website.markup import Panel

_FROM_THE_PANELS = ["numbers.js", "pointer.js", "panel.css"]
_PROJECT = "*.* LICENSE docs/* helpers/**/* neuron_lessons/* notebooks/**/* tests/**/* tools/**/*"
# The theme puts 2 MB of scripts on every page, for icons that are in its font too and for search.
_ICONS, _SEARCH = "fontawesome", "searchtools|language_data|searchindex"
_PRIMER, _LECTURE = "primer.ipynb", "notebooks/lecture.md"


def _in_reading_order() -> list[Path]:
    def place(path: Path) -> tuple[bool, bool, str]:
        return path.name != FIRST_LESSON, path.name != _PRIMER, path.name

    return sorted(ROOT.glob("notebooks/*.ipynb"), key=place)


def _front_page(notebooks: list[Path], panels: list[Panel], pages: list[Path], **html: str) -> str:
    """`html` has the lab and the ticks."""
    pads = [markup.live(each, "") for each in panels if each.get("touch", {}).get("pads")]
    html["pad"] = pads[0] if pads else "<p>The pad comes with the first chapter.</p>"
    readme = (ROOT / "README.md").read_text("utf-8")
    names = [path.relative_to(ROOT).as_posix() for path in notebooks + pages]
    course = [name for name in names if re.fullmatch("notebooks/[^/]*", name)]
    manual = [name for name in names if name not in course]
    manual.sort(key=lambda name: (name not in readme, readme.rfind(name)))
    return (
        (HERE / "front.md")
        .read_text("utf-8")
        .format(
            **{name: f"```{{raw}} html\n{each}\n```" for name, each in html.items()},
            lecture=_LECTURE,
            first=names[0],
            chapters="\n".join(course),
            manual="\n".join(manual),
        )
    )


def _copy_page(page: Path, source: Path) -> None:
    """With the pictures and other files that it links to."""
    links = re.findall(r"\]\(([^)#:\s]+)\)", page.read_text("utf-8"))
    files = [(page.parent / link).resolve() for link in links]
    for file in [page, *(each for each in files if each.suffix not in (".md", ".ipynb"))]:
        if file.is_file():
            (source / file.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, source / file.relative_to(ROOT))


def _published() -> list[Path]:
    """In a clone, only what git tracks: a table that someone has put in data/ stays private."""
    if (ROOT / ".git").exists():
        names = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, encoding="utf-8")
        paths = list(map(Path, names.split("\0")))
    else:
        paths = [path.relative_to(ROOT) for each in _PROJECT.split() for path in ROOT.glob(each)]
    files = sorted(path for path in paths if (ROOT / path).is_file())
    return [file for file in files if not {"__pycache__", ".ipynb_checkpoints"} & {*file.parts}]


def _add_download(file: Path) -> None:
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for path in _published():
            archive.write(ROOT / path, file.stem / path)


def _add_exercises(exercises: dict[Path, list[Exercise]], folder: Path) -> None:
    """Their parcels, and the data/ folder for the judges that read it."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", strict_timestamps=False) as archive:
        for path in _published():
            if path.is_relative_to("notebooks/data"):
                archive.write(ROOT / path, path.relative_to("notebooks"))
    (folder / "answer-data.bin").write_bytes(gzip.compress(data.getvalue(), mtime=0))
    for chapter in exercises:
        for file in (WORK / "panels" / chapter.stem).glob("answer-*.bin"):
            shutil.copy(file, folder)
    every = [each for listed in exercises.values() for each in listed]
    left_out = [each for each in every if each["obstacle"]]
    print(f"Exercises: {len(every) - len(left_out)} of {len(every)} take an answer.")
    for each in left_out:
        print(f"  {each['name']} does not: {each['obstacle']}")


def build(recorded: dict[Path, list[Panel]], downloads: Path, site: Path) -> bool:
    """Whether it went without a warning. A chapter that is not in `recorded` has only its text."""
    source = WORK / "source"
    shutil.rmtree(source, ignore_errors=True)
    static, extra = source / "_static", source / "_extra"
    shutil.copytree(HERE / "static", static)
    for name in _FROM_THE_PANELS:
        shutil.copy(ROOT / "helpers" / "sliders" / name, static)
    vendor.add_katex(downloads, static / "katex")
    vendor.add_python(downloads, extra / "python")
    _add_download(extra / "neuron-lessons.zip")
    for folder in (extra / "panels", extra / "pictures", source / "notebooks"):
        folder.mkdir()

    notebooks, for_a_lecture = _in_reading_order(), [lecture.INTRODUCTION]
    exercises = {path: boxes.exercises_of(path) for path in notebooks if path in recorded}
    _add_exercises(exercises, extra / "panels")
    titled = {(path.stem, chapters.title_of(path)): listed for path, listed in exercises.items()}
    pictures, ticks = extra / "pictures", boxes.ticks(titled, "../")
    for path in notebooks:
        title = chapters.title_of(path)
        if path in recorded:
            notebook = chapters.for_the_site(path, recorded[path], pictures, exercises[path], ticks)
            if recorded[path]:
                for_a_lecture += lecture.entries(path, recorded[path], pictures)
        else:
            notebook = nbformat.read(path, 4)
            notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        nbformat.write(notebook, source / "notebooks" / path.name)
        for panel in (each for each in recorded.get(path, ()) if each["kind"] != "still"):
            for file in (WORK / "panels" / path.stem).glob(f"{panel['name']}.*"):
                shutil.copy(file, extra / "panels")
            alone = markup.page(panel, path.stem, title)
            (extra / "panels" / f"{panel['name']}.html").write_text(alone, "utf-8")
    pages = sorted([*ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/**/*.md")])
    pages = [page for page in pages if ".ipynb_checkpoints" not in page.parts]
    pages += ROOT.glob("CHANGELOG.md")
    for page in pages:
        _copy_page(page, source)
    panels = [panel for each in recorded.values() for panel in each]
    lab = markup.live(markup.add_lab(extra), "")
    front = _front_page(notebooks, panels, pages, lab=lab, ticks=boxes.ticks(titled, ""))
    (source / "index.md").write_text(front, "utf-8")
    (source / _LECTURE).write_text("\n\n".join(for_a_lecture), "utf-8")
    return _run_sphinx(source, site)


def _run_sphinx(source: Path, site: Path) -> bool:
    draft = source.parent / "html"
    shutil.rmtree(draft, ignore_errors=True)
    paths = {"html_static_path": [str(source / "_static")]}
    paths["html_extra_path"] = [str(source / "_extra")]
    settings = paths | {"html_favicon": str(source / "_static" / "icon.svg")}
    sphinx = Sphinx(source, HERE, draft, source / ".doctrees", "html", settings, status=None)
    sphinx.build()
    for page in draft.rglob("*.html"):
        scripts = _ICONS if page.name == "search.html" else f"{_ICONS}|{_SEARCH}"
        html = re.sub(rf"<script [^>]*({scripts})\.js[^>]*></script>", "", page.read_text("utf-8"))
        page.write_text(html, "utf-8")
    for unused in [*draft.glob("_static/**/*.map"), *draft.glob("_static/scripts/fontawesome.js")]:
        unused.unlink()
    shutil.rmtree(site, ignore_errors=True)
    draft.rename(site)
    return not sphinx._warncount
