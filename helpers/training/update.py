"""One update of a Keras model as a pure function, and how to tell whether two are the same."""

from typing import Any

import numpy as np

from helpers.backend import jax, keras
from helpers.training import checks
from helpers.training.compiling import Trace, trace

State = tuple[list[Any], list[Any], list[Any]]

_USUAL_OPTIMIZERS = {"SGD", "Adam", "RMSprop"}
_ROW_BY_ROW = {
    *("Dense", "Activation", "Rescaling", "Dropout", "Flatten", "Reshape"),
    *("Conv2D", "MaxPooling2D", "AveragePooling2D", "GlobalAveragePooling2D"),
    *("linear", "relu", "leaky_relu", "sigmoid", "tanh", "softmax"),
    *("mean_squared_error", "mean_absolute_error", "binary_crossentropy"),
    *("categorical_crossentropy", "sparse_categorical_crossentropy"),
}


def variables(model: keras.Model) -> State:
    return model.trainable_variables, model.non_trainable_variables, model.optimizer.variables


def present_state(model: keras.Model) -> State:
    trainable, frozen, optimizer = ([each.value for each in group] for group in variables(model))
    return trainable, frozen, optimizer


def read_state(model: keras.Model) -> State:
    """NumPy copies of all that training changes (`fit` deletes the arrays it starts from)."""
    return jax.tree.map(np.array, present_state(model))


def write_state(model: keras.Model, state: State) -> None:
    jax.tree.map(lambda variable, value: variable.assign(value), variables(model), state)


def places_of_weights(model: keras.Model) -> tuple[int, ...]:
    """Where each of `model.weights` is among the trainable and then the frozen variables."""
    listed = [*model.trainable_variables, *model.non_trainable_variables]
    place = {id(variable): index for index, variable in enumerate(listed)}
    return tuple(place[id(weight)] for weight in model.weights)


def batch_loss(
    model: keras.Model, state: State, x: Any, y: Any, training: bool, shares: Any = None
) -> Any:
    """What `fit` differentiates, with the loss that it reports and the new frozen variables."""
    trainable, frozen, optimizer = state
    metrics = [variable.value for variable in model.metrics_variables]
    scaled, (loss, _, frozen, _) = model.compute_loss_and_updates(
        trainable, frozen, metrics, x, y, shares, training, optimizer
    )
    return scaled, (loss, frozen)


def update(
    model: keras.Model, state: State, x: Any, y: Any, shares: Any = None
) -> tuple[State, Any]:
    """The state after one batch, and the batch's loss before it. `shares` are sample weights."""
    trainable, frozen, optimizer = state
    gradients, (loss, frozen) = jax.grad(
        lambda weights: batch_loss(model, (weights, frozen, optimizer), x, y, True, shares),
        has_aux=True,
    )(trainable)
    trainable, optimizer = model.optimizer.stateless_apply(optimizer, gradients, trainable)
    return (list(trainable), list(frozen), list(optimizer)), loss


def loss_trace(model: keras.Model, x: np.ndarray, y: np.ndarray, training: bool) -> Trace:
    def loss(trainable: list[Any], frozen: list[Any], x: Any, y: Any) -> Any:
        return batch_loss(model, (trainable, frozen, []), x, y, training)

    return trace(loss, *present_state(model)[:2], x, y)


def design(model: keras.Model, x: np.ndarray, y: np.ndarray) -> tuple[Trace, Any]:
    """Equal for two models only if the same state and batch give both the same update.

    Tracing a whole update takes ten times as long as tracing the loss. So where the optimizer's
    settings tell the rest, they stand in for it.
    """
    loss = loss_trace(model, x, y, training=True)
    rest: Any = _optimizer_settings(model)
    if rest is None or loss.own_gradient:
        checks.build_optimizer(model)
        rest = trace(lambda *arguments: update(model, *arguments), present_state(model), x, y)
    return loss, (rest, places_of_weights(model))


def _optimizer_settings(model: keras.Model) -> str | None:
    """None, unless they tell all that the optimizer does with a gradient."""
    optimizer = model.optimizer
    if (
        _keras_name(optimizer) not in _USUAL_OPTIMIZERS
        or not isinstance(optimizer.learning_rate, keras.Variable)  # It follows a schedule.
        or optimizer.weight_decay  # The settings do not say which weights are exempt.
        or any(each.constraint or each.overwrite_with_gradient for each in model.weights)
    ):
        return None
    settings = optimizer.get_config() | {"name": type(optimizer)}
    del settings["learning_rate"]  # That is part of the state.
    return repr(settings)


def plain_settings(model: keras.Model) -> list[Any] | None:
    """For a stack of the usual layers, what tells its design without a trace. Otherwise None."""
    optimizer = _optimizer_settings(model)
    if not (optimizer and isinstance(model.loss, str) and can_pad(model)) or any(
        each.regularizer for each in model.weights
    ):
        return None
    attributes = [
        (name, value)
        for layer in model.layers
        for name, value in vars(layer).items()
        if not name.startswith("_")
        and name not in ("name", "build", "seed_generator")
        and not isinstance(value, keras.Variable | keras.Initializer)
    ]
    leaves = keras.tree.flatten([value for name, value in attributes if name != "activation"])
    if not all(isinstance(each, int | float | str | None) for each in leaves):
        return None
    return [
        attributes,
        [(type(layer), layer.dtype_policy.name) for layer in [model, *model.layers]],
        [(each.shape, each.trainable) for each in model.weights],
        (optimizer, model.loss, model.get_compile_config()["loss_weights"]),
    ]


def can_pad(model: keras.Model) -> bool:
    """Is it certain that extra rows with a sample weight of 0 leave an update as it is?"""
    if not isinstance(model.loss, str | keras.losses.Loss) or _keras_name(model) != "Sequential":
        return False
    if "compute_loss" in vars(model):  # A loss that was set on this one model may ignore weights.
        return False
    loss = keras.losses.get(model.loss)
    activations = [layer.activation for layer in model.layers if hasattr(layer, "activation")]
    if not _keras_name(loss):
        return False
    options = loss.get_config() if isinstance(loss, keras.losses.Loss) else {}
    usual = {"reduction": "sum_over_batch_size", "ignore_class": None, "axis": -1}
    parts = [*model.layers, *activations, getattr(loss, "fn", loss)]
    return (
        all(_keras_name(part) in _ROW_BY_ROW for part in parts)
        and not any(layer.activity_regularizer for layer in [model, *model.layers])
        and not any(getattr(layer, "noise_shape", None) for layer in model.layers)
        and len(getattr(model, "output_shape", ())) == 2
        and all(options.get(name, value) == value for name, value in usual.items())
    )


def _keras_name(thing: Any) -> str:
    """The name of a function, or of an object's class, if it is Keras's own."""
    kind = thing if hasattr(thing, "__name__") else type(thing)
    return kind.__name__ if str(kind.__module__).startswith("keras.") else ""
