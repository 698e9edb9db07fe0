"""Each piece of the lab's advice, followed word for word."""

import copy
import re

import numpy as np
import pytest

from helpers import planes
from helpers.lab import Lab
from helpers.lab.features import FEATURES

PLAIN = {"activation": "relu", "neurons": 15, "optimizer": "SGD", "batch_size": 1}
NOISY = {"points": 20, "noise": 0.4, "neurons": 64}
MISLABELLED = {"target": "circle", "points": 200, "label_noise": 0.15, "neurons": 16}
NO_BEND = {"target": "circle", "activation": "none", "layers": 1, "neurons": 2}
UPDATES = 8000


def follow(lab, cure):
    now = lab.settings
    if cure == "stopping earlier":
        return lab.rewind(lab.history.updates[lab.history.held_out_loss.argmin()])
    if rate := re.search(r"a rate of (\S+)", cure):
        wish = {"learning_rate": float(rate[1])}
    else:
        wish = {
            "Adam": {"optimizer": "Adam"},
            "another activation": {"activation": "tanh"},
            "leaky ReLU": {"activation": "leaky ReLU"},
            "another range": {"x_range": (1, 2)},
            "switching the bias on": {"bias": True},
            "more input features": {"features": FEATURES},
            "more neurons": {"neurons": min(64, now.neurons + 8)},
            "more layers": {"layers": now.layers + 1},
            "more points": {"points": 500},
            "larger batches": {"batch_size": 64},
            "a larger penalty": {"penalty": 0.003},
            "a smaller penalty": {"penalty": now.penalty / 100},
            "Reset": {},
        }[cure.removeprefix("Reset with ")]
    lab.change(**wish)
    return (lab.reset() if cure.startswith("Reset") else lab).train(UPDATES)


@pytest.mark.parametrize(
    "kind, settings",
    [
        ("diverged", PLAIN | {"learning_rate": 2}),
        ("diverged", PLAIN | {"optimizer": "momentum", "learning_rate": 0.3}),
        ("line", {"activation": "none"}),
        ("line", NO_BEND | {"neurons": 8}),
        ("line", {"activation": "relu", "bias": False, "x_range": (0, 3)}),
        ("overfit", NOISY),
        ("overfit", MISLABELLED),
        ("gaps", {"target": "sin(5x)", "points": 8, "neurons": 30}),
        ("dead", {"activation": "relu", "neurons": 20, "learning_rate": 2}),
        ("dead", {"activation": "relu", "penalty": 0.1}),
        ("saturated", {"learning_rate": 10, "neurons": 30}),
        ("jumping", {"learning_rate": 0.3, "batch_size": 1}),
        ("jumping", PLAIN | {"optimizer": "momentum"}),
        ("plateau", {"neurons": 1}),
        ("plateau", {"target": "staircase", "activation": "relu", "neurons": 4}),
        ("plateau", {"target": "x²", "bias": False}),
        ("plateau", {"penalty": 0.1}),
        ("plateau", {"activation": "sigmoid", "optimizer": "SGD", "learning_rate": 0.001}),
        ("plateau", {"target": "circle", "layers": 1, "neurons": 2}),
        ("plateau", {"target": "circle", "features": ["x1"]}),
        ("plateau", NO_BEND | {"features": ["x1", "x2", "x1*x2"], "neurons": 8}),
        ("plateau", MISLABELLED | {"penalty": 0.1}),
    ],
)
def test_each_cure_helps(kind, settings):
    ill = Lab(**settings).train(UPDATES, 40)
    (finding,) = [each for each in ill.findings if each.kind == kind]
    assert finding.cures
    for cure in finding.cures.values():
        cured = follow(copy.deepcopy(ill), cure)
        assert cured.held_out_loss < 0.9 * ill.held_out_loss, cure
        assert "diverged" not in [each.kind for each in cured.findings], cure


@pytest.mark.parametrize("penalty", [0.001, 0.003, 0.01, 0.03])
def test_a_penalty_against_noise_is_not_argued_with(penalty):
    points, labels = planes.points("clusters", 20)
    stray = np.vstack([points, points[labels == 1].mean(axis=0)]), [*labels, 0]
    for lab in Lab(**NOISY), Lab(target="empty plane").add(*stray):
        lab.train(5000).change(penalty=penalty).train(UPDATES, 40)
        assert "smaller" not in str(lab.diagnosis)
