"""Show a learner's fit, and save it for them to take away."""

import html
import math
import threading
from os import PathLike
from pathlib import Path

import ipywidgets
import numpy as np
from numpy.typing import ArrayLike

from helpers import plots
from helpers._checks import finite_rows
from helpers._saving import numbered, write_new
from helpers.fitting import Fit
from helpers.picker import draw_data
from helpers.sliders import lifetime
from helpers.sliders.live import Live, descendants
from helpers.tables import XY, read_bytes
from helpers.tables.dates import clock_readings
from helpers.tables.result import written

_UNITS = {"dates": " in days since 1970-01-01", "times": " in hours (12:30 is 12.5)", "numbers": ""}
_YEARS = 1500, 2500
_LAST_DAY = 100_000  # In the year 2243. A larger number is likelier a stamp, such as 202401.
_SCRIPT = '''"""Load the fitted model and ask it for predictions. This needs only Keras and JAX."""

import os
from pathlib import Path

os.environ.setdefault("KERAS_BACKEND", "jax")

import keras
import numpy as np

# It was fitted to {source!a}.
# x is {data.x_name!a}{units[0]}, and y is {data.y_name!a}{units[1]}.
# The data ran between the two values of x below. Do not trust the model beyond them.{caveat}
x = np.array({ends})
model = keras.saving.load_model(Path(__file__).with_name("model.keras"))
y = {fit.how_to_call}
print(y.ravel().tolist())
'''


def _name(data: XY) -> str:
    return data.source or "the given points"


def _content(data: XY) -> bytes | None:
    """What the data's file holds now."""
    try:
        return read_bytes(data.path) if data.path else None
    except ValueError:
        return None


def save_fit(fit: Fit, data: XY, folder: str | PathLike[str] = "my-fit") -> Path:
    """Write the predictions, the model and a script that loads it into a new folder, and return it.

    If the name is taken, a number is added: nothing is ever overwritten.
    """
    table = data.comparison_csv(fit.predict(data.x))
    wish = Path(folder).expanduser().absolute()
    wish.parent.mkdir(parents=True, exist_ok=True)
    new = write_new(numbered(wish))
    # Without a byte-order mark, Excel garbles names such as "µg".
    (new / "predictions.csv").write_text(table, encoding="utf-8-sig")
    try:
        fit.quiet_model.save(new / "model.keras")
    except ValueError as error:
        raise ValueError(f"{new.name} holds only the predictions. {error}") from None
    script = _SCRIPT.format(
        fit=fit,
        data=data,
        source=_name(data),
        units=[_UNITS[kind] for kind in data.kinds],
        caveat=f"\n# {fit.model_caveat}" if fit.model_caveat else "",
        ends=[float(data.x.min()), float(data.x.max())],
    )
    (new / "predict.py").write_text(script, encoding="utf-8")
    return new


def show_fit(fit: Fit, data: XY) -> None:
    """Draw the fit and the straight line over the data, with a button that calls `save_fit`."""
    ax = plots.axes()
    remark = draw_data(ax, data)
    x = np.linspace(data.x.min(), data.x.max(), 1000)
    plots.series(ax, x, fit.line(x), 0, ls="--", label="straight line")
    if fit.width:
        plots.network(ax, x, fit.predict(x))
    about = f"The points of {_name(data)}, with the fit and the best straight line."
    live = Live(ax, about, 2 + bool(remark))
    live.redraw(lambda: f"{fit}\n{remark}".strip())
    button = ipywidgets.Button(
        description=f"Save the fit of {_name(data)}",
        layout={"width": "auto", "max_width": "98%", "align_self": "flex-start"},
    )
    outcome, lock = ipywidgets.HTML(), threading.Lock()
    content = _content(data)

    def save(_: object) -> None:
        with lock:
            if button.disabled:  # The second half of a double click.
                return
            button.disabled = True
        try:
            if _content(data) not in (content, None):
                raise ValueError(
                    f"{_name(data)} has changed, and this is the fit of its old points. "
                    "Run the cell with fit_curve again, and save the new fit."
                )
            folder = save_fit(fit, data).name
            text = f"Saved the fit of {_name(data)} in the new folder {folder}. {fit.model_caveat}"
        except (OSError, ValueError) as error:
            text = f"Saving did not finish: {error}"
            button.disabled = not isinstance(error, OSError)  # That may be mended and tried again.
        outcome.value = f'<span role="status">{html.escape(text)}</span>'

    button.on_click(save)
    whole = ipywidgets.VBox([live.widget, button, outcome])
    live.show(whole)
    lifetime.when_replaced(lambda: lifetime.close(descendants(whole)))


def _days(x: ArrayLike, data: XY) -> np.ndarray:
    """Dates as days since 1970. Such a count is taken too, unless it looks like a year."""
    given, advice = np.asarray(x), f'Write dates like "2024-01-31", in quotes, not like {x!r:.60}.'
    if given.dtype.kind in "UM":
        try:
            days = given.astype("datetime64[ms]").astype(np.int64) / 86_400_000
        except ValueError:
            raise ValueError(advice) from None
    else:
        days = finite_rows("x", given)
        is_year = (days >= _YEARS[0]) & (days <= _YEARS[1])
        if given.dtype.kind == "f":  # Such as the median of data from the 1970s.
            is_year &= (days < data.x.min()) | (days > data.x.max())
        if is_year.any():
            raise ValueError(f"{data.x_name} holds dates. {advice}")
    if (abs(days) > max(_LAST_DAY, abs(data.x).max())).any():
        raise ValueError(advice)
    return days


def _hours(time: object, data: XY) -> object:
    """A time such as "12:30" in hours. If the data run past midnight, "0:30" may be 24.5."""
    if not isinstance(time, str):
        return time
    if not (readings := clock_readings(time.strip())):
        raise ValueError(f'Write times like "12:30", not like {time!r:.60}.')
    hours = min(readings.values())
    is_next_day = data.x.min() < 24 < data.x.max() and hours + 12 < data.x.mean()
    return hours + 24 if is_next_day and hours < data.x.min() else hours


def print_predictions(fit: Fit, data: XY, x: ArrayLike) -> None:
    """Print the fit's answer for each x. Dates are written "2024-01-31", and times "12:30".

    A fit that was not made from `data`, as after a failed attempt to fit them, is refused.
    """
    if not fit.came_from(data.x, data.y):
        raise ValueError(
            f"This fit was made from other points than those now in {_name(data)} "
            f"({data.y_name} against {data.x_name}). Run the cell with fit_curve again."
        )
    if data.x_is_date:
        x = _days(x, data)
    elif data.x_is_time:
        x = np.array([_hours(time, data) for time in np.ravel(np.array(x, dtype=object))])
    asked = finite_rows("x", x).ravel()
    x_kind, y_kind = data.kinds
    print(f"The fit of {_name(data)} says:")
    for place, answer in zip(asked, fit.predict(asked), strict=True):
        x_text = f"{place:.15g}" if x_kind == "numbers" else written([place], x_kind)[0]
        # Enough digits to tell the data apart, however far from zero they lie.
        digits = 4 + round(math.log10(np.clip(abs(answer) / fit.y_scale.spread, 1, 1e12)))
        y_text = f"{answer:.{digits}g}"
        if y_kind == "times":
            y_text = written([round(answer * 3600) / 3600], y_kind)[0]
        doubt = "" if data.x.min() <= place <= data.x.max() else " (beyond the data: a guess)"
        print(f"at {data.x_name} = {x_text}, {data.y_name} = {y_text}{doubt}")
