"""The lab's widgets and its loop, with no browser."""

import asyncio
import gc
import html

import pytest
from IPython.core.formatters import DisplayFormatter

from helpers.lab import Lab, player
from helpers.sliders import lifetime


def message(lab):
    return html.unescape(lab.panel.message.value)


async def until(condition):
    async with asyncio.timeout(120):
        while not condition():
            await asyncio.sleep(0.01)


def watched(**settings):
    """A lab whose frames are acknowledged, as a browser would."""
    lab = Lab(**settings)
    live = lab.panel.live
    live.overlay.observe(lambda count: live.receive({"seen": count.new}), "count")
    return lab


def test_it_shows_itself_with_only_the_chosen_controls(panels):
    DisplayFormatter().format(Lab(controls=["neurons", "learning_rate"]))
    assert list(panels[0].controls) == ["neurons", "rate"]


def test_start_outside_a_notebook_says_what_to_use():
    lab = Lab()
    lab.panel.widgets["play"].click()
    assert "needs a notebook" in message(lab) and lab.panel.widgets["play"].description == "Start"


def test_controls_and_code_and_timeline_stay_in_step():
    lab = Lab().train(100)
    widgets = lab.panel.widgets
    widgets["neurons"].value = 20
    lab.train(100).change(batch_size=5, target="2x")
    assert lab.settings.neurons == 20 and "neurons" in lab.panel.live.frame
    assert (widgets["batch_size"].value, widgets["formula"].value) == (5, "2x")
    widgets["timeline"].value = 50
    assert lab.updates == 50 and widgets["neurons"].value == 10
    assert widgets["target"].value == "sine" and len(lab.timeline.abandoned) == 0
    widgets["layers"].value = 2
    assert "restarts" in message(lab) and not lab.timeline.abandoned
    widgets["layers"].value = 1
    assert "restarts" not in message(lab)
    lab.change(speed=77, shares=True, learning_rate=0.012345)
    assert [widgets[name].value for name in ("speed", "shares")] == [77, True]
    widgets["learning_rate"].value = 0.0123456
    assert lab.settings.learning_rate == 0.0123456


def test_a_refused_formula_leaves_its_box_and_stays_text():
    lab = Lab()
    lab.panel.widgets["formula"].value = "sin(<b>"
    assert "<b>" not in lab.panel.message.value and "sin(<b>" in message(lab)
    assert not lab.panel.widgets["formula"].value


def test_the_pointer_reaches_the_lab():
    lab = Lab(points=5)
    picture = lab.panel.console.picture
    x, y = picture.main.to_page(1.23, -1.2)
    events = [[kind, [[x, picture.size[1] - y]]] for kind in ("press", "release")]
    lab.panel.live.receive({"view": "test", "number": 0, "pointer": events})
    assert "Lab(points=5).add([1.23], [-1.2])" in message(lab)


def test_a_lab_outlives_its_outputs_and_can_be_shown_again(panels, monkeypatch):
    frees = []
    monkeypatch.setattr(lifetime, "when_replaced", frees.append)
    lab = Lab().train(100)
    lab.show()
    lab.show()
    first = lab.panel
    assert ".show()" in first.live.saved_note
    frees[0]()
    assert first.widget.comm
    frees[1]()
    lab.show()
    assert not first.widget.comm and lab.panel.live.caption.startswith("100 updates")


def test_it_trains_until_paused_and_pauses_when_it_diverges():
    async def scenario():
        lab = watched(activation="relu", optimizer="sgd", speed="full")
        play = lab.panel.widgets["play"]
        play.click()
        await until(lambda: lab.updates > 500)
        play.click()
        reached = lab.updates
        await until(lambda: not lab.panel.player.playing)
        assert lab.updates == reached
        play.click()
        lab.panel.widgets["learning_rate"].value = 10
        await until(lambda: play.description == "Start")
        assert "Diverged" in lab.panel.live.caption and not lab.panel.live.error

    asyncio.run(scenario())


@pytest.mark.parametrize(
    "make, limit, words",
    [(Lab, "_MOST_NAPS", "out of sight"), (watched, "LONGEST_RUN_SECONDS", "half an hour")],
)
def test_it_does_not_run_unattended(monkeypatch, make, limit, words):
    async def scenario():
        lab = make()
        lab.panel.widgets["play"].click()
        await until(lambda: not lab.panel.player.playing)
        assert words in message(lab)

    monkeypatch.setattr(player, limit, 0)
    asyncio.run(scenario())


def test_frames_leave_nothing_behind():
    lab = Lab(speed=1000, controls=[])
    lab.train(200, records=200).panel.console.press("play")

    def objects_after(frames):
        for _ in range(frames):
            lab.panel._frame(0.03)
        gc.collect()
        return len(gc.get_objects())

    before = objects_after(30)
    assert objects_after(150) - before < 150
