"""A table as it was read: its rows as text, and the chosen columns as dots."""

import html
import re
from collections.abc import Collection, Sequence
from itertools import pairwise

import anywidget
import traitlets
from matplotlib.axes import Axes

from helpers import plots
from helpers.tables import XY, Table

_MOST_DOTS = 2000
_FIRST_COLUMNS = 8
_SHORT_TABLE = 15  # Up to so many lines are all shown.
STYLE = """<style>
.neuron-table {overflow-x: auto; line-height: 1.35; font-size: 12px}
.neuron-table table {border-collapse: collapse; white-space: pre}
.neuron-table :is(td, th) {
    padding: 0 8px; text-align: right; border: 1px solid var(--jp-border-color2, #ccc);
}
.neuron-table .chosen {background: #0072B226}
.neuron-table .skipped {background: #D55E0026; text-decoration: line-through}
.neuron-table .remark {border: none; text-align: left; font-style: italic}
.neuron-table tr[data-line] {cursor: pointer}
.neuron-table tr[data-line]:hover {background: #8882}
.neuron-table button {
    all: unset; color: var(--jp-content-link-color, #0072B2); text-decoration: underline;
}
.neuron-table button:focus-visible {outline: 2px solid}
/* The stock button counts the files that it holds, which is always 0 here. */
.neuron-panel .widget-upload {font-size: 0}
.neuron-panel .widget-upload::after {content: "Upload a file"; font-size: 13px; vertical-align: top}
</style>"""


class RowsView(anywidget.AnyWidget):
    """Shows `value`, and sends the line of a row that is clicked."""

    _esm = """
    function render({ model, el }) {
      let clicked = null;
      const show = () => {
        el.innerHTML = model.get("value");
        el.querySelector(`[data-line="${clicked}"] button`)?.focus({ preventScroll: true });
        clicked = null;
      };
      el.addEventListener("click", (event) => {
        const row = event.target.closest("[data-line]");
        const isSelecting = !event.target.closest("button") && !getSelection().isCollapsed;
        if (!row || isSelecting || event.detail > 1) return;
        clicked = Number(row.dataset.line);
        model.send(clicked);
      });
      model.on("change:value", show);
      show();
    }
    export default { render };
    """
    value = traitlets.Unicode().tag(sync=True)


def draw_data(ax: Axes, data: XY) -> str:
    """Draw the points on axes that fit them, and return a remark if only some are shown."""
    stride = 1 + (len(data.x) - 1) // _MOST_DOTS
    # A legend leaves out a label that begins with an underscore.
    plots.points(ax, data.x[::stride], data.y[::stride], label=f" {data.source[:60] or 'data'}")
    ax.set(xlabel=data.x_name[:80], ylabel=data.y_name[:36])
    ax.ignore_existing_data_limits = True
    ax.update_datalim([(data.x.min(), data.y.min()), (data.x.max(), data.y.max())])
    ax.autoscale()
    plots.x_ticks(ax, data.x_is_date)
    return f"The picture shows one point in {stride}. All of them are used." if stride > 1 else ""


def _lines_to_show(table: Table, data: XY | None, special: Collection[int]) -> set[int]:
    """The first and last lines, the first skipped ones, the extremes of y, and `special` ones."""
    if len(table.lines) <= _SHORT_TABLE:
        return set(table.lines)
    start = table.lines.index(table.first_data_line)
    lines = {*table.lines[max(0, start - 3) : start + 3], *table.lines[-3:], *special}
    if data:
        lines.update(sorted(data.skipped)[:3], data.lines[[data.y.argmin(), data.y.argmax()]])
    return lines


def rows_html(
    table: Table, chosen: Sequence[str], data: XY | None, left_out: Collection[int], question: str
) -> str:
    """Some rows, with those left out or in `question`. `chosen` is x and y."""
    roles = [" ".join(a for a, c in zip("xy", chosen, strict=False) if c == n) for n in table.names]
    shown = [at for at, role in enumerate(roles) if role or at < _FIRST_COLUMNS]
    in_question = map(int, re.findall(r"\b[Ll]ine (\d+)", question))
    wanted = _lines_to_show(table, data, [*left_out, *in_question])
    skipped = (data.skipped if data else {}) | dict.fromkeys(left_out, "you left it out")

    def cell(text: str, look: str = "", tag: str = "td", most: int = 24) -> str:
        cut = text if len(text) <= most else f"{text[: most - 1]}…"
        return f'<{tag} class="{look}">{html.escape(cut)}</{tag}>'

    heading = [cell("", "remark", "th"), cell("line", "remark", "th")]
    for at in shown:
        name = f"{roles[at]}: {table.names[at]}" if roles[at] else table.names[at]
        heading.append(cell(name, "chosen" if roles[at] else "", "th", 36))
    more = len(roles) - len(shown)
    rows = [f"<tr>{''.join(heading)}{cell(f'and {more} more columns' if more else '', 'remark')}"]
    for before, line in pairwise([table.lines[0], *table.lines]):
        if line not in wanted:
            continue
        if before not in wanted:
            rows.append(f"<tr>{cell('', 'remark')}{cell('⋮', 'remark')}")
        texts = dict(enumerate(table.row(line)))
        remark = f"skipped: {skipped[line]}" if line in skipped else ""
        looks = ["skipped" if remark else "chosen" if role else "" for role in roles]
        action = "put back" if line in left_out else "leave out"
        button = f'<button aria-label="{action} line {line}">{action}</button>'
        start = f'<tr data-line="{line}"><td class="remark">{button}</td>'
        if line < table.first_data_line:
            remark = "the names" if table.row(line) == table.names else "above the data"
            start, looks = f"<tr>{cell('', 'remark')}", [""] * len(roles)
        cells = "".join(cell(texts.get(at, ""), looks[at]) for at in shown)
        rows.append(start + cell(str(line), "remark") + cells + cell(remark, "remark", most=80))
    return f'<div class="neuron-table" tabindex="0"><table>{"</tr>".join(rows)}</tr></table></div>'
