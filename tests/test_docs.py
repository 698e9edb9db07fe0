"""Links lead somewhere, the manual's examples run, and the glossary is complete."""

import linecache
import re
from urllib.parse import unquote

import nbformat
import pytest

from tests.chapter_run import CHAPTERS, NOTEBOOKS, ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/**/*.md"), *NOTEBOOKS]


def prose(path):
    if path.suffix == ".md":
        return path.read_text(encoding="utf-8")
    return "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "markdown")


def links(path):
    text = re.sub(r"```.*?```|`[^`]*`|\$[^$]*\$", "", prose(path), flags=re.DOTALL)
    return [link for link in re.findall(r"\]\(([^)\s]+)\)", text) if "://" not in link]


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    # A learner's folder holds only what is in notebooks/.
    limit = ROOT / "notebooks" if page.is_relative_to(ROOT / "notebooks") else ROOT
    for link in links(page):
        name, _, anchor = unquote(link).partition("#")
        target = (page.parent / name).resolve() if name else page
        assert target.exists() and target.is_relative_to(limit.resolve()), link
        if anchor:
            headings = re.findall(r"^#+ (.*)", prose(target), flags=re.MULTILINE)
            if target.suffix == ".md":  # GitHub simplifies a heading; JupyterLab keeps it.
                headings = [re.sub(r"[^\w -]", "", heading.lower()) for heading in headings]
            assert anchor in [heading.replace(" ", "-") for heading in headings], link


def test_the_readme_links_every_chapter_and_page():
    wanted = {path.relative_to(ROOT).as_posix() for path in [*NOTEBOOKS, *ROOT.glob("docs/*.md")]}
    assert wanted - set(links(ROOT / "README.md")) == set()


def test_each_chapter_links_the_glossary_and_the_next_chapter():
    for chapter, following in zip(CHAPTERS, [*CHAPTERS[1:], None], strict=True):
        assert "glossary.md" in links(chapter), chapter.name
        assert following is None or following.name in links(chapter), chapter.name


@pytest.mark.parametrize("chapter", NOTEBOOKS[1:], ids=lambda path: path.stem)
def test_bold_terms_are_in_the_glossary(chapter):
    entries = " ".join(re.findall(r"\*\*(.+?)\*\*", prose(ROOT / "notebooks/glossary.md"))).lower()
    terms = re.findall(r"\*\*([^*.:>?]+)\*\*(?=[\s.,:;)])", prose(chapter).lower())
    assert terms
    assert [t for t in terms if t != "bold" and t.removesuffix("s") not in entries] == []


@pytest.mark.parametrize(
    "page", ["helpers.md", "training.md", "exercises.md", "lab.md", "formulas.md"]
)
def test_the_examples_of_the_manual_run(page, panels, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    code = "\n".join(re.findall(r"```python\n(.*?)```", prose(ROOT / "docs" / page), re.DOTALL))
    linecache.cache["manual"] = (0, None, code.splitlines(keepends=True), "manual")
    exec(compile(code, "manual", "exec"), {})
    assert code and not any(panel.live.error for panel in panels)
