"""The website's lab, short of a browser: its address, and what it tells the page."""

import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from helpers.lab import Lab
from tools.website import markup, vendor
from tools.website.in_browser import address
from tools.website.in_browser.lab import LabPlayer
from tools.website.panels import labs


def act(player, *actions, **more):
    message = {"actions": actions, "narrow": False, "tick": False} | more
    return json.loads(json.dumps(player.answer(message)))


def control(reply, name):
    return next(each for row in reply["state"]["rows"] for each in row if each["name"] == name)


def test_an_address_has_the_keywords_of_a_lab():
    lab = address.lab_at("target=spiral&neurons=5&layers=3&batch_size=10&speed=full&bias=false")
    assert lab.call == Lab(target="spiral", neurons=5, layers=3, speed="full", bias=False).call
    assert address.lab_at("target=x+1").settings.target == "x+1"
    assert address.lab_at("").call == "Lab()"


@pytest.mark.parametrize(
    "keywords",
    [
        {"target": "2 + x^2/3", "x_range": (-1e-3, 5), "activation": "leaky ReLU", "shares": True},
        {"target": "7", "x_name": "a&b=c, 5%#", "y_name": "12", "controls": [], "seed": 2**32 - 1},
        {"target": "circle", "features": ["x1*x2", "sin x1"], "controls": ["features", "speed"]},
        {"target": "empty plane", "learning_rate": 1e-4, "penalty": 1.0},
    ],
)
def test_an_address_gives_back_the_settings_and_the_clicks(keywords):
    lab = Lab(**keywords)
    if lab.inputs == 1:
        lab.remove(lab.examples.x[3]).add([0.5, 1], [-2, 1e-7])
    else:
        lab.remove(lab.examples.x[:2]).add([[0.5, -1], [0, 0]], [1, 0])
    again = address.lab_at(address.of(lab))
    assert again.call == lab.call
    assert np.array_equal(again.examples.x, lab.examples.x)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("neurons=65", "from 1 to 64"),
        ("neurons=nan", "from 1 to 64"),
        ("neurons=" + "9" * 400, "from 1 to 64"),
        ("nerons=3", "no setting 'nerons'"),
        ("x=1,2&y=3,4", "no setting 'x'"),
        ("self=1", "no setting 'self'"),
        ("speed", "speed must be"),
        ("bias=maybe", "True or False"),
        ("x_is_date=maybe", "True or False"),
        ("x_range=1", "two numbers"),
        ("x_range=0," + "9" * 400, "two numbers"),
        ("controls=1,knob", "no control 1"),
        ("target=spiral&features=x3", "none of those"),
        ("target=print('hello')", "print"),
        ("add=1", "as in x,y;x,y"),
        ("add=1,inf", "inf"),
        ("target=spiral&add=0,0,7", "labels out of"),
        ("remove=9,9", "no example at"),
        pytest.param("add=" + "1,1;" * 20_000, "longer than", id="too long"),
    ],
    ids=lambda each: each[:20],
)
def test_a_bad_address_gets_a_message_and_leaves_the_lab(text, words):
    player = LabPlayer(Lab(neurons=3).train(5))
    reply = act(player, ["open", text])
    assert words in reply["state"]["message"]["text"] and "5 updates" in reply["html"]
    assert reply["state"]["address"] is None  # The visitor can still see it, and mend it.


def test_every_control_reaches_the_lab_and_comes_back():
    player = LabPlayer(lab := Lab())
    changes = {"activation": 1, "neurons": 4, "learning_rate": 0.1, "bias": False, "speed": 7}
    changes |= {"formula": "x^3", "low": "-1.5"}
    reply = act(player, *(["set", name, value] for name, value in changes.items()))
    assert {name: control(reply, name)["value"] for name in changes} == changes
    assert (lab.settings.activation, lab.settings.x_range[0], lab.speed) == ("relu", -1.5, "full")
    refused = act(player, ["set", "high", "ten"])
    assert refused["state"]["message"]["tone"] == "refused"
    assert control(act(player, ["set", "high", "2,5"]), "high")["value"] == "2.5"


def test_it_trains_only_at_a_tick_and_tells_the_page_when_it_stops():
    player = LabPlayer(lab := Lab(optimizer="SGD", learning_rate=10, speed="full"))
    assert act(player, ["press", "play"])["running"] and not lab.updates
    assert "state" not in act(player, ["point", "hover", 5, 5])
    replies = (act(player, tick=True) for _ in range(200))
    stopped = next(each for each in replies if not each["running"])
    assert "Diverged" in stopped["html"] and control(stopped, "play")["label"] == "Start"


def test_only_a_lab_without_a_table_opens_in_lab_html(tmp_path):
    (tmp_path / "panels").mkdir()
    assert "lab.html" in markup.live(markup.add_lab(tmp_path), "")
    own = labs.describe(pickle.dumps(Lab(x=[1, 2, 3], y=[2, 4, 7]))) | {"name": "own"}
    assert "panels/own.html" in markup.live(own, "")


def test_what_is_shipped_is_enough_to_train_a_pickled_lab(tmp_path):
    vendor.zip_lessons(tmp_path / "lessons.zip")
    with zipfile.ZipFile(tmp_path / "lessons.zip") as archive:
        archive.extractall(tmp_path)
    browser = """
import os, sys, types
for name in "helpers", "helpers.sliders", "helpers.exercises", "tools", "tools.website":
    sys.modules[name] = package = types.ModuleType(name)
    package.__path__ = [os.path.abspath(name.replace(".", "/"))]
sys.modules.update(dict.fromkeys(["matplotlib", "ipywidgets", "IPython", "jax", "keras"]))
from tools.website.in_browser import players
players.open_parcel("lab", sys.stdin.buffer.read())
print(players.answer("lab", '{"actions": [["press", "step"]], "narrow": true, "tick": false}'))"""
    parcel = pickle.dumps(Lab(target="spiral").train(10))
    said = subprocess.check_output([sys.executable, "-c", browser], input=parcel, cwd=tmp_path)
    assert "11 updates" in json.loads(said)["html"]
