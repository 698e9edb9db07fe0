"""The lab's picture on a matplotlib figure, to make a PNG of it."""

from collections.abc import Iterator
from contextlib import contextmanager

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from helpers import pictures
from helpers.lab.furniture import Plot
from helpers.lab.picture import Picture


def blank_page(picture: Picture) -> Axes:
    """Bare axes that fill a figure of the picture's size, and count its points with y down."""
    width, height = picture.size
    page = picture.layers()[0]._replace(limits=((0, width), (height, 0)))
    return _add(Figure((width / 72, height / 72), facecolor="white"), page)


@contextmanager
def drawn_on(figure: Figure, picture: Picture) -> Iterator[None]:
    back, main, losses, page = added = [_add(figure, layer) for layer in picture.layers()]
    try:
        picture.furnish(back)
        picture.draw(main, losses, page)
        yield
    finally:
        for ax in added:
            ax.remove()


def png(picture: Picture) -> bytes:
    figure = pictures.figure_of(blank_page(picture))
    with drawn_on(figure, picture):
        return pictures.png(figure, picture.caption(picture.lab.diagnosis))


def _add(figure: Figure, plot: Plot) -> Axes:
    (left, right, bottom, top), (xlim, ylim) = plot
    width, height = 72 * figure.get_size_inches()
    place = left / width, bottom / height, (right - left) / width, (top - bottom) / height
    ax = figure.add_subplot(xlim=xlim, ylim=ylim)
    ax.set_position(place)
    ax.set_axis_off()
    return ax
