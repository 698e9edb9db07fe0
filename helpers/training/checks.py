"""Refuse, in plain words, what cannot be trained exactly as `fit` would train it."""

from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from helpers.backend import keras


def whole_number(name: str, value: Any, least: int = 1) -> int:
    if not (isinstance(value, Integral) or isinstance(value, float) and value.is_integer()):
        raise ValueError(f"{name} must be a whole number, not {value!r}.")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}.")
    return int(value)


def _numbers(name: str, values: ArrayLike) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            array = np.atleast_1d(np.asarray(values, dtype=np.float32))
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be one array of numbers ({error}).") from None
    if not array.size:
        raise ValueError(f"{name} is empty.")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0][0]
        raise ValueError(
            f"{name} has a missing (NaN), infinite or too large value in row {row}. "
            "Remove that row, or scale the data."
        )
    return array


def inputs(model: keras.Model, x: ArrayLike) -> np.ndarray:
    """`x` as float32 with one example in each row."""
    array = _numbers("x", x)
    expected = getattr(model, "input_shape", None)
    if isinstance(expected, list | dict):
        raise ValueError("A model with several inputs is not supported here: use model.fit.")
    if array.ndim == 1 and (expected is None or len(expected) == 2):
        array = array[:, None]
    if expected and not (
        len(expected) == array.ndim
        and all(
            size in (None, got) for size, got in zip(expected[1:], array.shape[1:], strict=True)
        )
    ):
        raise ValueError(
            f"The model takes examples of shape {expected[1:]}, but x has shape {np.shape(x)}. "
            "x needs one row for each example."
        )
    if not model.built:
        model(array[:1])
    return array


def examples(model: keras.Model, x: ArrayLike, y: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Check the model and its data, and return the data as float32."""
    trainable_model(model)
    x, y = inputs(model, x), _numbers("y", y)
    if len(x) != len(y):
        raise ValueError(f"x has {len(x)} examples, but y has {len(y)}.")
    if not model.trainable_variables:
        raise ValueError("The model has no trainable weights: all of its layers are frozen.")
    answer = getattr(model, "output_shape", None)
    if isinstance(answer, list | dict):
        raise ValueError("A model with several outputs is not supported here: use model.fit.")
    if answer and None not in answer[1:] and _compares_like_with_like(model.loss):  # noqa: SIM102
        if np.prod(answer[1:]) != y[0].size:
            raise ValueError(
                f"The model answers with shape {answer[1:]} for each example, "
                f"but y has shape {y.shape}."
            )
    return x, y


def _compares_like_with_like(loss: Any) -> bool:
    built_in = isinstance(loss, str) or getattr(loss, "__module__", "").startswith("keras.")
    return built_in and "sparse" not in str(loss).lower()


def trainable_model(model: keras.Model) -> None:
    if not isinstance(model, keras.Model):
        raise ValueError(f"Expected a Keras model, but got {model!r:.60}.")
    if not model.compiled or model.optimizer is None:
        raise ValueError("The model is not compiled. Call model.compile(optimizer, loss) first.")
    unsupported = {
        "A custom train_step": type(model).train_step is not keras.Model.train_step,
        "use_ema": model.optimizer.use_ema,
        "LossScaleOptimizer": isinstance(model.optimizer, keras.optimizers.LossScaleOptimizer),
        "run_eagerly": model.run_eagerly,
    }
    for feature, used in unsupported.items():
        if used:
            raise ValueError(f"{feature} is not supported here: use model.fit.")


def build_optimizer(model: keras.Model) -> None:
    """Give the optimizer its variables, and make sure that they belong to these weights."""
    optimizer, weights = model.optimizer, model.trainable_variables
    if not optimizer.built:
        optimizer.build(weights)
    # `stateless_apply` pairs these by position, and Keras has no public way to ask for them.
    if list(map(id, optimizer._trainable_variables)) != list(map(id, weights)):
        raise ValueError(
            "The optimizer was set up for other weights: a layer was frozen or unfrozen since, or "
            "it belongs to another model. Call model.compile again, with a new optimizer."
        )
