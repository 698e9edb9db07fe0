"""What the server extension does to a notebook that is being saved."""

import pytest

from neuron_lessons.server import PANEL_MARK, WIDGET_VIEW, strip_panel_views


@pytest.mark.parametrize(
    "mark, note, ending",
    [(True, "usual", ["usual"]), ("its own", "usual", ["its own"]), ("its own", "", [])],
)
def test_a_saved_panel_is_a_picture_with_one_note(mark, note, ending):
    data = {WIDGET_VIEW: {"model_id": "1"}, "text/plain": "picture"}
    outputs = [{"data": data, "metadata": {PANEL_MARK: mark}}]
    for _ in range(2):
        strip_panel_views({"cells": [{"outputs": outputs}]}, note)
    assert [output["data"]["text/plain"] for output in outputs] == ["picture", *ending]
    assert WIDGET_VIEW not in data
