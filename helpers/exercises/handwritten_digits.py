"""The exercises of chapter 10."""

from typing import Any

import numpy as np

from helpers import digits
from helpers.exercises import Exercise, Wrong, apart, expect, outputs

_CHALK_GOAL = 85


def _sets() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The chapter's training and validation sets."""
    pictures, labels = digits.load()
    x = pictures.reshape(len(pictures), -1)
    return x[:3500], labels[:3500], x[3500:4250], labels[3500:4250]


def _judge_nearest_example(function: Any) -> str:
    x, y, x_validation, y_validation = _sets()
    asked, meant = x_validation[:200], y_validation[:200]
    answers = np.ravel([outputs(function, pixels, x, y, count=1) for pixels in asked])
    if (strange := answers[~np.isin(answers, range(10))]).size:
        raise Wrong(
            f"It answers {strange[0]:.4g}, which is no digit. Find the place of the nearest "
            "picture, and return the label that y has in that place."
        )
    score = 100 * np.mean(answers == meant)
    if score < 87:
        raise Wrong(
            f"It reads {score:.0f}% of {len(answers)} validation digits, and the nearest example "
            "reads over 90%. Each picture needs one distance, made of squared differences, "
            "and the smallest wins."
        )
    return (
        f"It reads {score:.0f}% of {len(answers)} validation digits, with no training at all. "
        "But it keeps every training picture, and goes through them all for each answer."
    )


def _solve_nearest_example() -> Any:
    def my_reader(pixels: np.ndarray, x: np.ndarray, y: np.ndarray) -> int:
        distances = ((x - pixels) ** 2).sum(axis=1)
        return y[distances.argmin()]

    return my_reader


nearest_example = Exercise(
    _judge_nearest_example,
    _solve_nearest_example,
    [
        "distances = ((x - pixels) ** 2).sum(axis=1) has one distance for each picture in x.",
        "distances.argmin() is the place of the nearest picture. Look up that place in y.",
    ],
)


def _judge_count_parameters(function: Any) -> str:
    for inputs, hidden, classes in [(196, 100, 10), (2, 8, 3), (784, 30, 10)]:
        weights = inputs * hidden + hidden * classes
        mix_ups = {
            "Those are the weights. Every neuron has a bias too.": weights,
            "The output neurons have biases too.": weights + hidden,
            "The hidden neurons have biases too.": weights + classes,
            "That is the hidden layer. Add the output layer.": (inputs + 1) * hidden,
        }
        given = outputs(function, inputs, hidden, classes, count=1)
        case = f"For {inputs} inputs, {hidden} hidden neurons and {classes} classes"
        expect(given, weights + hidden + classes, mix_ups, case=case, rtol=0)
    return (
        "Nearly all of them lie between the pixels and the hidden layer. A photograph of a "
        "million pixels would need a million weights for each hidden neuron."
    )


def _solve_count_parameters() -> Any:
    def my_count(inputs: int, hidden: int, classes: int) -> int:
        return (inputs + 1) * hidden + (hidden + 1) * classes

    return my_count


count_parameters = Exercise(
    _judge_count_parameters,
    _solve_count_parameters,
    [
        "A neuron has a weight for each of its inputs, and one bias.",
        "The hidden layer has (inputs + 1) * hidden. The output neurons' inputs are the hidden "
        "neurons, so add (hidden + 1) * classes.",
    ],
)


def _judge_share_per_digit(function: Any) -> str:
    table = np.random.default_rng(0).integers(0, 9, (10, 10)) + np.diag(np.arange(30, 80, 5))
    right = np.diag(table)
    mix_ups = {
        "That divides by the columns, which count answers. The true digits are in the rows.": (
            right / table.sum(axis=0)
        ),
        "Divide by the pictures of that digit, not by all pictures.": right / table.sum(),
        "Those are counts. Divide each by the number of pictures of that digit.": right,
        "Those are percentages. Give fractions, from 0 to 1.": 100 * right / table.sum(axis=1),
    }
    cases = [f"For digit {digit} of a table that we made up" for digit in range(10)]
    expect(outputs(function, table, count=10), right / table.sum(axis=1), mix_ups, case=cases)
    return "This fraction is called a digit's recall. One digit can be far below the average."


def _solve_share_per_digit() -> Any:
    def my_shares(table: np.ndarray) -> np.ndarray:
        return np.diag(table) / table.sum(axis=1)  # np.diag picks out the diagonal

    return my_shares


share_per_digit = Exercise(
    _judge_share_per_digit,
    _solve_share_per_digit,
    [
        "The right answers are on the diagonal, which np.diag(table) picks out.",
        "Divide them by the sum of each row, table.sum(axis=1).",
    ],
)


def _judge_chalk(model: Any) -> str:
    from helpers.backend import keras
    from helpers.training import predict

    if not isinstance(model, keras.Model):
        raise Wrong(f"Hand over the trained Keras model itself, not {model!r:.60}.")
    *_, x, y = _sets()
    scores = {}
    for name, pictures in {"ink on paper": x, "chalk on a blackboard": 1 - x}.items():
        answers = predict(model, pictures)
        if answers.shape != (len(x), 10):
            raise Wrong("The model needs ten outputs, one for each digit.")
        scores[name] = 100 * np.mean(answers.argmax(axis=1) == y)
    said = " and ".join(f"{apart(s, _CHALK_GOAL)[0]}% in {name}" for name, s in scores.items())
    if min(scores.values()) < _CHALK_GOAL:
        raise Wrong(f"It reads {said}. The goal is {_CHALK_GOAL}% of each.")
    return f"It reads {said}. It had to be shown both: a network does not see that they are alike."


def _solve_chalk(
    x_train: Any = None, y_train: Any = None, build_network: Any = None, train: Any = None
) -> Any:
    my_x = np.vstack([x_train, 1 - x_train])
    my_y = np.tile(y_train, 2)
    my_model = build_network()
    train(my_model, my_x, my_y, epochs=30, batch_size=100)
    return my_model


chalk = Exercise(
    _judge_chalk,
    _solve_chalk,
    [
        "Train on both kinds at once: my_x = np.vstack([x_train, 1 - x_train]). "
        "The labels repeat: my_y = np.tile(y_train, 2).",
        "Start from my_model = build_network(), and then call "
        "train(my_model, my_x, my_y, epochs=30, batch_size=100).",
    ],
)


def _judge_worst_served(function: Any) -> str:
    random = np.random.default_rng(0)
    for numbers, counts in [([21, 22, 23], [10, 5, 20]), ([2, 5, 7, 30], [20, 8, 10, 4])]:
        writers = np.repeat(numbers, counts)
        right = np.concatenate([np.arange(count) >= 1 + count // 8 for count in counts])
        order = random.permutation(len(writers))
        writers, right = writers[order], right[order]
        scores = np.array([right[writers == number].mean() for number in numbers])
        mix_ups = {
            "That is the accuracy over all writers. Work out one for each.": right.mean(),
            "That is the highest accuracy. Return the lowest.": scores.max(),
            "That is the writer's number. Return their accuracy.": numbers[scores.argmin()],
            "That is a percentage. Give a fraction, from 0 to 1.": 100 * scores.min(),
        }
        given = outputs(function, right, writers, count=1)
        expect(given, scores.min(), mix_ups, case=f"For made-up writers numbered {numbers}")
    return "The same few lines check any groups: ages, languages, hospitals or cameras."


def _solve_worst_served() -> Any:
    def my_lowest(right: np.ndarray, writers: np.ndarray) -> float:
        scores = []
        for writer in np.unique(writers):  # each writer's number, once
            scores.append(right[writers == writer].mean())
        return min(scores)

    return my_lowest


worst_served = Exercise(
    _judge_worst_served,
    _solve_worst_served,
    [
        "One writer's accuracy is right[writers == writer].mean().",
        "Go through the writers with for writer in np.unique(writers), collect their accuracies "
        "in a list called scores, and return min(scores).",
    ],
)
