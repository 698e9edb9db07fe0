import os

import pytest

pytest.register_assert_rewrite("tests.chapter_run")

from tests.chapter_run import ROOT, recording_panels, run_chapter  # noqa: E402
from tools.browser import find_browser  # noqa: E402

NEEDS_A_DOWNLOAD = "12_a_real_language_model"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Whatever runs the chapter on GPT-2 is left out of the README's test command."""
    for item in items:
        if NEEDS_A_DOWNLOAD in item.nodeid:
            item.add_marker(pytest.mark.thorough)


@pytest.fixture(scope="module")
def chapter(request):
    """The executed chapter that the test module is named after."""
    name = request.path.stem.removeprefix("test_")
    return run_chapter(ROOT / "notebooks" / f"{name}.ipynb")


@pytest.fixture
def panels():
    """The panels that the test shows."""
    shown = []
    with recording_panels(shown):
        yield shown


@pytest.fixture(scope="session")
def needs_browser():
    if not find_browser():
        reason = "no Chromium or Chrome was found on this machine"
        (pytest.fail if os.environ.get("NEURON_LESSONS_REQUIRE_BROWSER") else pytest.skip)(reason)
