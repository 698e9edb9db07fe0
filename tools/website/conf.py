"""Sphinx's settings."""

import re
from typing import Any

from sphinxcontrib import katex

project = html_title = "Neuron Lessons"
extensions = ["myst_nb", "sphinxcontrib.katex"]
exclude_patterns = ["_static", "_extra"]
nb_execution_mode = "off"
nb_merge_streams = True
myst_enable_extensions = ["attrs_inline", "dollarmath"]
myst_heading_anchors = 4
myst_dmath_double_inline = True
smartquotes = False  # It would turn --options into dashes.
highlight_language = "none"
suppress_warnings = ["myst.header", "misc.highlighting_failure"]

katex_prerender = True
katex_css_path = "katex/katex.min.css"
katex.KATEX_DEFAULT_OPTIONS["throwOnError"] = True
katex.STARTUP_TIMEOUT = katex.RENDER_TIMEOUT = 60
# Its start for Windows waits until Node listens. The one for Unix fails on a busy machine.
katex.KaTeXServer.start_server_process = katex.KaTeXServer.start_network_socket

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "use_fullscreen_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],  # The sidebar has the search box already.
    "back_to_top_button": False,
}
html_context = {"default_mode": "auto"}
html_copy_source = html_use_index = False
html_css_files = ["panel.css", "site.css", "live.css"]
_SCRIPTS = ["panels.js", "predict.js", "exercises.js", "printing.js"]
html_js_files = [(name, {"type": "module"}) for name in _SCRIPTS]


def _follow_links(_: Any, __: str, source: list[str]) -> None:
    """The README is the front page here, and JupyterLab spells a heading's anchor as it stands."""

    def simplified(link: re.Match[str]) -> str:
        return link[1] + re.sub(r"[^\w-]", "", link[2].lower())

    text = re.sub(r"(\]\([./]*)README\.md[^)]*", r"\1index.md", source[0])
    source[0] = re.sub(r"(\]\([\w./-]*#)([^)\s]+)", simplified, text)


def setup(app: Any) -> None:
    app.connect("source-read", _follow_links)
