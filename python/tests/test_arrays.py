# SPDX-License-Identifier: Apache-2.0
"""NumPy arrays of every kind, batches, out, and the errors."""

import numpy as np
import pytest
from cases import SHAPE, assert_close, every_case, field, scene

import itk_cuda_features as icf

VOLUME = scene(SHAPE[3])


def unaligned(array):
    shifted = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    shifted[...] = array
    return shifted


VIEWS = {
    "strided": lambda array: array[::2, :, 1::3],
    "reversed": lambda array: array[::-1, :, ::-1],
    "transposed": lambda array: array.transpose(1, 2, 0),
    "fortran": np.asfortranarray,
    "broadcast": lambda array: np.broadcast_to(array[0], array.shape),
    "read-only": lambda array: np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape),
    "big-endian": lambda array: array.astype(">f4"),
    "unaligned": unaligned,
    "list": lambda array: array.tolist(),
}


def expected_gradient(array):
    return np.stack(np.gradient(np.pad(np.asarray(array, np.float64), 1, "edge")), -1)[1:-1, 1:-1, 1:-1]


@pytest.mark.parametrize("view", VIEWS)
def test_any_layout(view, where):
    array = VIEWS[view](VOLUME)
    assert_close(icf.gradient(array, **where), expected_gradient(array))


def test_memory_map(tmp_path, where):
    np.save(tmp_path / "volume.npy", VOLUME)
    result = icf.gradient(np.load(tmp_path / "volume.npy", mmap_mode="r"), **where)
    assert type(result) is np.ndarray
    assert_close(result, expected_gradient(VOLUME))


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", "i2", ">u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8", "longdouble"]
)
def test_any_type(dtype, where):
    array = (VOLUME > 60 if dtype == "?" else VOLUME).astype(dtype)
    result = icf.gradient(array, **where)
    assert result.dtype == (np.float64 if array.itemsize > 2 and dtype != "f4" else np.float32)
    assert_close(result, expected_gradient(array))
    median = icf.median(array, **where)
    assert median.dtype == array.dtype.newbyteorder("=")
    assert_close(median, icf.median(array.astype(np.float64), **where), 0)


def test_other_dlpack_arrays(where):
    class Foreign:
        __dlpack__ = VOLUME.__dlpack__
        __dlpack_device__ = VOLUME.__dlpack_device__

    assert_close(icf.gradient(Foreign(), **where), expected_gradient(VOLUME))


@every_case
def test_batch_is_its_items(case, where):
    dimension = case.dimensions[0]
    items = [case.inputs((9, 25, 27)[-dimension:], seed) for seed in range(4)]
    batches = [np.stack(arrays).reshape(2, 2, *arrays[0].shape) for arrays in zip(*items, strict=True)]
    result = case(*batches, ndim=dimension, **where)
    assert_close(result.reshape(4, *result.shape[2:]), [case(*arrays, **where) for arrays in items], 0)


def test_empty_batch(where):
    assert icf.gradient(np.zeros((0, 5, 6)), ndim=2, **where).shape == (0, 5, 6, 2)


@pytest.mark.parametrize(
    "make",
    [
        lambda: np.empty_like(VOLUME),
        lambda: np.empty(VOLUME.shape, np.float64),
        lambda: np.empty(VOLUME.shape, ">f4", order="F"),
        lambda: np.empty((*VOLUME.shape, 2), np.float32)[..., 1],
    ],
)
def test_out(make, where):
    out = make()
    assert icf.laplacian(VOLUME, out=out, **where) is out
    assert_close(out, icf.laplacian(VOLUME, **where), 0)


def test_out_may_overlap_the_input(where):
    both = np.concatenate([VOLUME, VOLUME])
    depth = len(VOLUME)
    icf.laplacian(both[:depth], out=both[3 : depth + 3], **where)
    assert_close(both[3 : depth + 3], icf.laplacian(VOLUME, **where), 0)


def test_parameters_may_change_between_calls(where):
    spacing = np.ones(3)
    first = icf.gradient(VOLUME, spacing=spacing, **where)
    spacing *= 2
    assert_close(icf.gradient(VOLUME, spacing=spacing, **where), first / 2)
    for _ in range(2):
        with pytest.warns(RuntimeWarning, match="cuts the Gaussian short"):
            icf.discrete_gaussian(VOLUME, 3, maximum_kernel_width=2, **where)


def test_results_are_their_own(where):
    first = icf.laplacian(VOLUME, **where)
    kept = first.copy()
    icf.laplacian(2 * VOLUME, **where)
    icf.release_memory()
    assert first.flags.writeable
    assert_close(first, kept, 0)


ERRORS = [
    (ValueError, r"\(2, 19, 23, 29\).*ndim=2 or ndim=3", lambda: icf.gradient(np.stack([VOLUME] * 2))),
    (ValueError, r"two or three axes.*\(5,\)", lambda: icf.gradient(np.zeros(5))),
    (ValueError, "needs 3 axes", lambda: icf.gradient(VOLUME[0], ndim=3)),
    (ValueError, "ndim", lambda: icf.gradient(VOLUME, ndim=4)),
    (ValueError, "no pixels", lambda: icf.gradient(VOLUME[:0])),
    (TypeError, "complex64", lambda: icf.gradient(VOLUME * 1j)),
    (TypeError, "not str", lambda: icf.gradient("head.nii")),
    (TypeError, "MaskedArray", lambda: icf.gradient(np.ma.masked_less(VOLUME, 30))),
    (TypeError, r"smooth\(\) has no keyword 'sigm'", lambda: icf.smooth(VOLUME, sigm=2)),
    (ValueError, "spacing takes one value", lambda: icf.gradient(VOLUME, spacing=(1, 2))),
    (ValueError, "spacing must be positive", lambda: icf.gradient(VOLUME, spacing=(1, 0, 2))),
    (ValueError, "sigma must be finite", lambda: icf.smooth(VOLUME, np.nan)),
    (ValueError, "sigma must be zero or positive", lambda: icf.smooth(VOLUME, -1)),
    (TypeError, "sigma must be a number", lambda: icf.smooth(VOLUME, "2")),
    (TypeError, "sigma must be a number", lambda: icf.hessian(VOLUME, (1, 2, 3))),
    (ValueError, "sigma is 5000 pixels", lambda: icf.hessian(VOLUME, 5000)),
    (ValueError, "neighbourhood of 64481201 pixels", lambda: icf.bilateral(VOLUME, spacing=0.05)),
    (ValueError, "neighbourhood of 2146689 pixels", lambda: icf.median(VOLUME, 64)),
    (ValueError, "radius of 2000", lambda: icf.median(VOLUME, (0, 0, 2000))),
    (ValueError, "order 100 overflows", lambda: icf.derivative(VOLUME, order=100, spacing=1e-6)),
    (ValueError, "axis goes with a single", lambda: icf.discrete_gaussian_derivative(VOLUME, axis=1, order=(0, 1, 0))),
    (ValueError, "width must be from 1", lambda: icf.difference_of_gaussians_gradient(VOLUME, 0)),
    (TypeError, "out holds int8", lambda: icf.median(VOLUME.astype("u1"), out=VOLUME.astype("i1"))),
    (ValueError, "axis must be from -3 to 2", lambda: icf.derivative(VOLUME, axis=3)),
    (TypeError, "iterations must be a whole number", lambda: icf.curvature_flow(VOLUME, 2.5)),
    (TypeError, "normalize must be True or False", lambda: icf.hessian(VOLUME, normalize="no")),
    (ValueError, "sigma_min", lambda: icf.multiscale(VOLUME, sigma_min=5)),
    (ValueError, "measure must be one of", lambda: icf.multiscale(VOLUME, measure="frangi")),
    (ValueError, "gamma does not apply", lambda: icf.multiscale(VOLUME, measure="vesselness", gamma=9)),
    (ValueError, "needs a volume", lambda: icf.vesselness(VOLUME[0])),
    (ValueError, "object_dimension", lambda: icf.objectness(VOLUME[0], object_dimension=2)),
    (ValueError, "lower is 3", lambda: icf.canny(VOLUME, lower=3, upper=2)),
    (ValueError, "field must hold vectors with", lambda: icf.jacobian_determinant(field(SHAPE[3])[..., :2])),
    (ValueError, "same dimension", lambda: icf.demons(VOLUME, VOLUME[0])),
    (ValueError, "maximum_step does not apply", lambda: icf.demons(VOLUME, VOLUME, maximum_step=1)),
    (ValueError, "padding.*uint8", lambda: icf.warp(VOLUME.astype("u1"), field(SHAPE[3]), padding=-1)),
    (ValueError, r"out must have the shape \(19, 23, 29, 3\)", lambda: icf.gradient(VOLUME, out=VOLUME.copy())),
    (TypeError, "out holds int16", lambda: icf.laplacian(VOLUME, out=VOLUME.astype("i2"))),
    (TypeError, "out must be an array", lambda: icf.laplacian(VOLUME, out=VOLUME.tolist())),
    (ValueError, "out is read-only", lambda: icf.laplacian(VOLUME, out=VIEWS["read-only"](VOLUME))),
    (ValueError, r"2\^53", lambda: icf.median(np.full((3, 3), 2**60 + 1))),
    (ValueError, "size", lambda: icf.set_memory_limit(-1)),
]


@pytest.mark.parametrize(("kind", "message", "call"), ERRORS, ids=[message for _, message, _ in ERRORS])
def test_errors_name_their_cause(kind, message, call):
    with pytest.raises(kind, match=message):
        call()


@pytest.mark.gpu
@pytest.mark.parametrize("function", [icf.gradient, icf.smooth, icf.multiscale, icf.gradient_diffusion, icf.median])
def test_arrays_larger_than_the_memory_limit(function, gpu):
    array = scene((150, 170, 190))
    whole = function(array)
    icf.release_memory()
    icf.set_memory_limit(array.nbytes // 2)
    icf._core.reset_statistics()
    assert np.array_equal(function(array), whole)
    assert 0 < icf._core.statistics()[2] <= array.nbytes // 2
