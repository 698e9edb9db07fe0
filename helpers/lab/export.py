"""The lab's network as a model of stock Keras layers, and the words on how to use it."""

import re
from pathlib import Path

from helpers.backend import keras
from helpers.lab import features
from helpers.lab.examples import Examples, one_for_each_class
from helpers.lab.network import Arrays
from helpers.lab.settings import Settings
from helpers.scaling import dense_model, how_to_call, in_learners_units

_KERAS_NAMES = {"none": "linear", "leaky relu": "leaky_relu", "sine": keras.ops.sin}


def plain_model(settings: Settings, weights: Arrays) -> keras.Model:
    """The network alone, which takes scaled features."""
    activation = _KERAS_NAMES.get(settings.activation, settings.activation)
    return dense_model(weights if settings.bias else weights[::2], activation)


def keras_model(
    settings: Settings, weights: Arrays, examples: Examples, from_origin: bool
) -> keras.Model:
    """The network in the learner's units, which takes the plain inputs."""
    scales = examples.x_scales
    if not examples.classes:
        plain = plain_model(settings, weights)
        return in_learners_units(plain, scales[0], examples.y_scale, from_origin=from_origin)
    if not all(1e-30 < scale.spread < 1e30 for scale in scales):
        raise ValueError("x is too large or too small for a Keras model. Change its unit first.")
    if any(scale.origin for scale in scales) and not from_origin:
        raise ValueError(
            "Keras keeps about 7 digits, too few to tell these x values apart. Ask for "
            f"from_origin=True, and use that model as {_call(examples)}."
        )
    plain = plain_model(settings, [*weights[:-2], *map(one_for_each_class, weights[-2:])])
    x = keras.Input((2,))
    centred = keras.layers.Rescaling(1.0, [scale.origin - scale.centre for scale in scales])(x)
    scaled = keras.layers.Rescaling([1 / scale.spread for scale in scales])(centred)
    scores = plain(features.columns(keras.ops, settings.features, scaled))
    # So that the model's summary names its columns. Some backends allow few signs in a name.
    labels = [re.sub(r"[^A-Za-z0-9.-]+", "-", str(label)) for label in examples.classes]
    return keras.Model(x, keras.layers.Softmax(name="_".join(["columns", *labels]))(scores))


def how_to_use(path: Path, examples: Examples) -> str:
    """Python that loads the saved model anywhere, and says what its answers mean."""
    lines = [
        "import os",
        'os.environ["KERAS_BACKEND"] = "jax"  # or else Keras looks for TensorFlow',
        "import keras",
        f"model = keras.saving.load_model({path.name!r})",
    ]
    if examples.classes:
        lines.append(f"classes = {examples.classes!r}  # one for each column of probabilities")
    rows = "two numbers in each row" if examples.classes else "one number for each example"
    return "\n".join([*lines, f"# With {rows} of the NumPy array x: {_call(examples)}"])


def _call(examples: Examples) -> str:
    if not examples.classes:
        return how_to_call(examples.x_scales[0], examples.y_scale)
    origins = [scale.origin for scale in examples.x_scales]
    return f"model.predict(x - {origins})" if any(origins) else "model.predict(x)"
