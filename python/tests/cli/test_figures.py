# SPDX-License-Identifier: Apache-2.0
"""The figure of --preview."""

from pathlib import Path

import dask.array as da
import numpy as np
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image
from program import HEAD

from itk_cuda_features._layout import Pixels
from itk_cuda_features._plan import Look
from itk_cuda_features._raster import Raster
from itk_cuda_features.cli.figures.page import page_of
from itk_cuda_features.cli.figures.rows import rows_of
from itk_cuda_features.cli.files import grids
from itk_cuda_features.cli.files.model import Header

MARK = (255, 60, 30)


def raster_of(function, size=(40, 40, 40), steps=None, is_anatomical=True, **more):
    """`function` takes the coordinates of every pixel."""
    steps = np.eye(len(size)) if steps is None else np.array(steps, float)
    points = np.stack(np.indices(size[::-1])[::-1], -1) @ steps.T
    pixels = np.asarray(function(*np.moveaxis(points, -1, 0)), "f4")
    return Raster(pixels, grids.grid_of(steps, np.zeros(len(size))), header=Header(is_anatomical), **more)


class Drawn:
    """The axes of each row are its views and then its colour bar."""

    def __init__(self, source, result, look=Look.SLICES, other=None, titles=("in", "out")):
        self.rows = rows_of(source, result, look, titles, other)
        figure = page_of(self.rows, "mm")
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        self.picture = np.asarray(canvas.buffer_rgba())[..., :3].astype(int)
        self.axes = np.array(figure.axes).reshape(len(self.rows), -1)

    def view(self, row, index):
        left, bottom, right, top = np.round(self.axes[row, index].bbox.extents).astype(int)
        return self.picture[len(self.picture) - top : len(self.picture) - bottom, left:right]

    def letters(self, index):
        return "".join(text.get_text() for text in self.axes[0, index].texts if len(text.get_text()) == 1)


@pytest.mark.parametrize(
    ("size", "steps"), [((20, 20, 10), np.diag([1, 2, 3])), ((10, 20, 20), [[0, -1, 0], [0, 0, 2], [-3, 0, 0]])]
)
def test_views_are_upright_and_true_to_aspect_however_the_grid_runs(size, steps):
    # It is 20 x 40 x 30 mm, and brighter towards the patient's left, back and head.
    source = raster_of(lambda x, y, z: x + y + z + 100, size, steps)
    drawn = Drawn(source, source._replace(pixels=-source.pixels))
    assert [drawn.view(0, index).shape[:2] for index in range(3)] == [(400, 200), (400, 200), (400, 400)]
    assert [drawn.letters(index) for index in range(3)] == ["RLAP", "RLSI", "APSI"]
    for index, downwards in enumerate((1, -1, -1)):
        for row, sign in enumerate((1, -1)):
            view = drawn.view(row, index)[..., 0]
            x = view.shape[1] // 2
            assert sign * (view[200, x + 50] - view[200, x - 50]) > 10
            assert sign * downwards * (view[250, x] - view[150, x]) > 10
    # The coronal view is 300 high.
    assert drawn.view(0, 1)[45, 100, 0] == 0 < drawn.view(0, 1)[55, 100, 0]


def test_letters_need_an_orientation():
    source = raster_of(lambda x, y, z: x, is_anatomical=False)
    assert Drawn(source, source).letters(1) == ""
    sagittal = grids.flattened(raster_of(lambda x, y, z: y, (9, 8, 1), [[0, 0, 1], [1, 0, 0], [0, -1, 0]]))
    assert Drawn(sagittal, sagittal).letters(0) == "APSI"


@pytest.mark.parametrize("as_array", [np.asarray, lambda pixels: da.from_array(pixels, 16)])
def test_what_no_middle_slice_meets_is_shown(as_array):
    tube = raster_of(lambda x, y, z: np.where(x + y == 0, np.nan, np.exp(-((y - 8) ** 2 + (z - 8) ** 2) / 4)))
    tube = tube._replace(pixels=as_array(tube.pixels))
    assert Drawn(tube, tube, Look.PROJECTION).view(1, 0)[85, 50, 0] > 200
    peak = raster_of(lambda x, y, z: (x == 5) & (y == 6) & (z == 7))
    drawn = Drawn(tube, peak._replace(pixels=as_array(peak.pixels)), Look.POINTS)
    for index, place in enumerate([(65, 55), (325, 55), (325, 65)]):
        assert tuple(drawn.view(1, index)[place]) == MARK


def test_a_2d_image_is_beside_its_edges_or_its_components():
    step = raster_of(lambda x, y: np.clip(x, 19, 21), (40, 40))
    drawn = Drawn(step, raster_of(lambda x, y: x == 20, (40, 40)), Look.EDGES)
    assert drawn.axes[0, 0].bbox.y0 == drawn.axes[1, 0].bbox.y0
    assert np.flatnonzero((drawn.view(1, 0)[100] == MARK).all(-1)).tolist() == list(range(200, 210))
    gradient = raster_of(lambda x, y: np.stack([-1.0 * (x < 20), y < 20], -1), (40, 40), kind=Pixels.GRADIENTS)
    view = Drawn(step, gradient).view(1, 0)
    assert (view[300, 100].tolist(), view[100, 300].tolist()) == ([255, 0, 0], [0, 255, 0])


def test_a_jacobian_is_centred_on_1_and_a_derivative_on_0():
    source = raster_of(lambda x, y: x, (41, 41))
    drawn = Drawn(source, raster_of(lambda x, y: 0.9 + x / 100, (41, 41)), Look.RATIO)
    assert drawn.axes[1, 1].get_ylim() == pytest.approx((0.7, 1.3))
    assert Drawn(source, raster_of(lambda x, y: x - 19, (41, 41))).axes[1, 1].get_ylim() == (-21, 21)


@pytest.mark.parametrize("as_array", [np.asarray, lambda pixels: da.from_array(pixels, 16)])
@pytest.mark.parametrize("is_field", [False, True])
def test_a_registration_is_grey_where_it_agrees(is_field, as_array):
    def ball(centre):
        return lambda x, y, z: np.exp(-((x - centre) ** 2 + (y - 20) ** 2 + (z - 20) ** 2) / 50)

    fixed, moving = raster_of(ball(20)), raster_of(ball(25), (80, 40, 40), np.diag([0.5, 1, 1]))
    field = raster_of(lambda x, y, z: np.stack([0 * x + 5, 0 * y, 0 * z], -1), kind=Pixels.FIELD)
    moving = moving._replace(pixels=as_array(moving.pixels))
    drawn = Drawn(fixed, field if is_field else fixed, Look.REGISTRATION, moving)
    before, after = (np.ptp(drawn.view(row, 0), axis=-1).max() for row in (0, 1))
    assert (before > 100, after < 15, len(drawn.rows)) == (True, True, 2 + is_field)


@pytest.mark.parametrize("value", [0, 1e30, np.nan, np.inf])
@pytest.mark.parametrize("size", [(1, 1), (5000, 2), (3, 1, 4)])
def test_images_with_nothing_to_show(size, value):
    flat = raster_of(lambda x, *_: np.full_like(x, value), size)
    assert Drawn(flat, flat).view(1, 0).shape[0] >= 400


def test_titles_stay_text():
    flat = raster_of(lambda x, y: x, (4, 4))
    title = Drawn(flat, flat, titles=("$\\nothing^$\x1b", "out")).axes[0, 0].get_title("left")
    assert title == "$\\nothing^$\\x1b"


def test_the_program_draws_quietly(program):
    Path("頭.nii.gz").write_bytes(HEAD.read_bytes())
    process = program.spawn("gradient 頭.nii.gz out.nrrd --preview look.png --cpu")
    assert (process.communicate()[1], process.returncode) == ("", 0)
    assert Image.open("look.png").height > 800
