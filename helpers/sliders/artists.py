"""Read matplotlib's artists into the quick SVG writer. What it lacks, matplotlib writes itself."""

import io
import re
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_rgba
from matplotlib.font_manager import weight_dict
from matplotlib.image import AxesImage
from matplotlib.path import Path
from matplotlib.text import Text
from matplotlib.transforms import Affine2D

from helpers.drawing import svg
from helpers.plots import GRIP, NOTE, RIM

DPI = 72  # SVG counts in points, so a figure must too.
_NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
_UPSIDE_DOWN = Affine2D().scale(1, -1)


class _NotQuick(Exception):
    pass


def markup(artist: Artist, width: float, height: float) -> str:
    """The artist as SVG elements, on a figure of this size."""
    if not artist.get_visible():
        return ""
    reader = _Reader(width, height)
    try:
        if type(artist) is Text:
            reader.read_text(artist)
        elif type(artist) is AxesImage:
            reader.read_image(artist)
        else:
            artist.draw(reader)
        return "".join(reader.parts)
    except _NotQuick:
        document = io.StringIO()
        renderer = RendererSVG(width, height, document, image_dpi=144, metadata=_NO_METADATA)
        start = document.tell()  # Before this is a <style> that would apply to the whole page.
        artist.draw(renderer)
        renderer.finalize()
        return document.getvalue()[start:].rpartition("</svg>")[0]


class _Reader(RendererBase):
    """An artist draws itself on this, so matplotlib settles its dashes, markers and the like."""

    def __init__(self, width: float, height: float) -> None:
        super().__init__()
        self.width, self.height = width, height
        self.parts: list[str] = []
        self._flip = Affine2D(np.array([[1, 0, 0], [0, -1, height], [0, 0, 1.0]]))
        self._is_grip = False

    def _add(self, part: str, box: Any, clip_path: Any) -> None:
        if clip_path is not None:
            raise _NotQuick
        if box is not None:
            left, bottom, width, height = box.bounds
            part = svg.clipped(part, (left, self.height - bottom - height, width, height))
        self.parts.append(part)

    def _add_artist(self, part: str, artist: Artist) -> None:
        clips = (artist.get_clip_box(), artist.get_clip_path())
        self._add(part, *(clips if artist.get_clip_on() else (None, None)))

    def _add_drawn(self, part: str, gc: Any) -> None:
        if gc.get_hatch():
            raise _NotQuick
        self._add(part, gc.get_clip_rectangle(), gc.get_clip_path()[0])

    def open_group(self, s: str, gid: Any = None) -> None:
        self._is_grip |= gid == GRIP

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        offset, dashes = gc.get_dashes()
        face, cap = _face(gc, rgbFace), gc.get_capstyle().replace("projecting", "square")
        pen = (() if dashes is None else dashes, offset or 0, cap, gc.get_joinstyle())
        look = svg.look(gc.get_rgb(), gc.get_linewidth(), face, *pen)
        if face is None and path.codes is None and not path.should_simplify:
            xy = self._flip.transform(transform.transform(path.vertices))
            self._add_drawn(svg.line(xy, look), gc)
            return
        whole = (0, 0, self.width, self.height)
        hollow: Any = {"clip": whole, "simplify": path.should_simplify} if face is None else {}
        clean: Any = path.cleaned(transform + self._flip, remove_nans=True, curves=True, **hollow)
        self._add_drawn(svg.shape(svg.outline(clean.vertices, clean.codes), look), gc)

    def draw_markers(
        self,
        gc: Any,
        marker_path: Path,
        marker_trans: Any,
        path: Path,
        trans: Any,
        rgbFace: Any = None,
    ) -> None:
        centres = self._flip.transform(trans.transform(path.vertices))
        if centres.tolist() == [[0, self.height]]:  # A lone fill comes as a marker at the corner.
            return self.draw_path(gc, marker_path, marker_trans, rgbFace)
        matrix = marker_trans.get_matrix()
        if marker_path is Path.unit_circle() and matrix[0, 0] == matrix[1, 1]:
            marker: float | str = 2 * float(matrix[0, 0])
        else:
            clean: Any = marker_path.cleaned(marker_trans + _UPSIDE_DOWN, curves=True)
            marker = svg.outline(clean.vertices, clean.codes)
        pen = (gc.get_rgb(), gc.get_linewidth(), _face(gc, rgbFace), gc.get_joinstyle())
        self._add_drawn(svg.markers(centres, marker, *pen), gc)
        if self._is_grip:
            self.parts.append(svg.grips(centres))

    def draw_path_collection(self, *arguments: Any, **more: Any) -> None:
        paths, _, offsets = arguments[2:5]
        if max(len(paths), len(offsets)) > 40:  # One by one, many of them are slow.
            raise _NotQuick
        super().draw_path_collection(*arguments, **more)

    def _refuse(self, *_: Any, **__: Any) -> Any:
        raise _NotQuick

    draw_image = draw_quad_mesh = draw_gouraud_triangles = _refuse
    get_text_width_height_descent = draw_text = _refuse

    def read_text(self, text: Any) -> None:
        """Laying text out is slow, so one plain line is left to the browser."""
        words, effects, rim = text.get_text(), text.get_path_effects(), None
        if text.get_gid() == NOTE:
            rim = to_rgba("white", text.get_alpha()), RIM
        if (
            re.search("[$\n]" if text.get_parse_math() else "\n", words)
            or (effects and not rim)
            or text.get_rotation()
            or text.get_bbox_patch()
            or text.get_wrap()
            or text.get_fontfamily() != ["sans-serif"]
        ):
            raise _NotQuick
        x, y = text.get_transform().transform(text.get_unitless_position())
        weight = weight_dict.get(text.get_fontweight(), text.get_fontweight())
        font = (text.get_fontsize(), text.get_ha(), text.get_va(), weight, text.get_fontstyle())
        colour = to_rgba(text.get_color(), text.get_alpha())
        self._add_artist(svg.text(x, self.height - y, words, colour, *font, rim), text)

    def read_image(self, image: Any) -> None:
        """Send the pixels as they are, and let the browser enlarge them."""
        pixels, how, alpha = image.get_array(), image.get_interpolation(), image.get_alpha()
        left, right, *heights = image.get_extent()
        last, first = heights if image.origin == "upper" else heights[::-1]
        transform = image.get_transform()
        (x0, y0), (x1, y1) = transform.transform([(left, first), (right, last)])
        zoom = min(abs(x1 - x0) / pixels.shape[1], abs(y1 - y0) / len(pixels))
        known = how in ("auto", "antialiased", "nearest", "none", "bilinear")
        if not (known and zoom > 0.5 and transform is image.axes.transData and transform.is_affine):
            raise _NotQuick
        rgba = image.to_rgba(pixels, bytes=True).copy()
        if alpha is not None:
            rgba[..., 3] = rgba[..., 3] * alpha
        smooth = how == "bilinear" or (how in ("auto", "antialiased") and zoom < 2)
        self._add_artist(svg.image(rgba, (x0, self.height - y0, x1 - x0, y0 - y1), smooth), image)


def _face(gc: Any, face: Any) -> Any:
    if face is None or not len(face):
        return None
    return (*face[:3], gc.get_alpha() if gc.get_forced_alpha() or len(face) < 4 else face[3])
