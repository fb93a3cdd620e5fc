# SPDX-License-Identifier: Apache-2.0
"""ITK and SimpleITK images keep their kind and their geometry."""

import numpy as np
import pytest
import SimpleITK as sitk
from cases import DIRECTIONS, SHAPE, assert_close, colours, every_case, field, on_grid, scene

import itk_cuda_features as icf

OBLIQUE, SHEARED = DIRECTIONS["oblique"], DIRECTIONS["sheared"]
SPACING, ORIGIN = (0.7, 1.2, 2.0), (5.0, -3.0, 11.0)
INSIDE = (slice(1, -1),) * 3


def simple(array, direction=OBLIQUE):
    image = on_grid(array, SPACING, direction)
    image.SetOrigin(ORIGIN)
    return image


def points(direction):
    return np.moveaxis(np.indices(SHAPE[3])[::-1], 0, -1) * SPACING @ direction.T + ORIGIN


@pytest.fixture
def itk():
    return pytest.importorskip("itk")


def full(itk, array):
    image = itk.image_from_array(array, is_vector=array.ndim == 4)
    image.SetSpacing(SPACING)
    image.SetOrigin(ORIGIN)
    image.SetDirection(itk.matrix_from_array(OBLIQUE))
    return image


@every_case
def test_both_libraries_get_their_own_kind(case, itk, where):
    arrays = case.inputs(SHAPE[3])
    ours = case(*map(simple, arrays), **where)
    place = ours.GetSpacing(), ours.GetOrigin()
    assert (place == (SPACING, ORIGIN), ours.GetDirection()) == (case.keeps_grid, tuple(OBLIQUE.ravel()))
    theirs = case(*(full(itk, array) for array in arrays), **where)
    assert isinstance(theirs, (itk.Image, itk.VectorImage))
    assert (tuple(theirs.GetSpacing()), tuple(theirs.GetOrigin())) == place
    assert np.array_equal(itk.array_from_matrix(theirs.GetDirection()), OBLIQUE)
    assert_close(itk.array_from_image(theirs), sitk.GetArrayFromImage(ours), 0)


def test_itk_results_have_the_types_that_itks_filters_take(itk, where):
    image = full(itk, scene(SHAPE[3]).astype(np.int16))
    assert type(icf.gradient(image, **where)) is itk.Image[itk.CovariantVector[itk.F, 3], 3]
    assert type(icf.hessian(image, **where)) is itk.Image[itk.SymmetricSecondRankTensor[itk.D, 3], 3]
    assert type(icf.demons(image, image, 1, **where)) is itk.Image[itk.Vector[itk.F, 3], 3]
    assert type(icf.median(image, **where)) is type(image)
    assert type(icf.smooth(image, **where)) is itk.Image[itk.F, 3]
    assert type(icf.objectness(icf.hessian(image, **where), **where)) is itk.Image[itk.D, 3]


def test_itk_output_is_updated_first(itk, where):
    array = scene(SHAPE[2])
    source = itk.ImportImageFilter[itk.F, 2].New(region=itk.ImageRegion[2](SHAPE[2][::-1]), spacing=(0.5, 2))
    source.SetImportPointer(itk.image_view_from_array(array).GetBufferPointer(), array.size, False)
    result = icf.laplacian(source.GetOutput(), **where)
    assert_close(itk.array_from_image(result), icf.laplacian(array, spacing=(2, 0.5), **where), 0)


@pytest.mark.parametrize("direction", DIRECTIONS.values(), ids=DIRECTIONS)
def test_hessian_can_keep_the_axes_of_the_grid(direction, where):
    array = scene(SHAPE[3])
    along_axes = sitk.GetArrayFromImage(icf.hessian(simple(array, direction), ignore_direction=True, **where))
    assert_close(along_axes[..., [5, 4, 2, 3, 1, 0]], icf.hessian(array, spacing=SPACING[::-1], **where))


@pytest.mark.gpu
@every_case
def test_gpu_gives_the_cpus_result_on_a_sheared_grid(case, gpu):
    images = [simple(array, SHEARED if case.takes_shear else OBLIQUE) for array in case.inputs(SHAPE[3])]
    assert_close(*(sitk.GetArrayFromImage(case(*images, cpu=cpu)) for cpu in (False, True)), case.tolerance)


def test_itk_region_need_not_start_at_zero(itk, where):
    array = scene(SHAPE[3])
    image = full(itk, array)
    image.SetRegions(itk.ImageRegion[3]([2, 0, 0], list(SHAPE[3][::-1])))
    still = full(itk, np.zeros((*SHAPE[3], 3), np.float32))
    assert list(icf.laplacian(image, **where).GetBufferedRegion().GetIndex()) == [2, 0, 0]
    assert_close(itk.array_from_image(icf.warp(image, still, **where))[..., 2:], array[..., :-2], 1e-5)


@pytest.mark.parametrize("direction", [OBLIQUE, SHEARED, np.diag([-1.0, -1.0, 1.0])])
def test_derivatives_are_physical(direction, where):
    slope = np.array([1.0, -2.0, 3.0])
    ramp = simple(points(direction) @ slope, direction)
    assert np.allclose(sitk.GetArrayFromImage(icf.gradient(ramp, **where))[INSIDE], slope)
    assert np.allclose(icf.gaussian_gradient(ramp, 1.2, **where)[14, 11, 9], slope, atol=1e-3)
    assert icf.gradient_magnitude(ramp, **where)[14, 11, 9] == pytest.approx(14**0.5)
    assert icf.gaussian_gradient_magnitude(ramp, 1.2, **where)[14, 11, 9] == pytest.approx(14**0.5, abs=1e-3)
    along_axes = icf.gradient(ramp, ignore_direction=True, **where)
    assert np.allclose(sitk.GetArrayFromImage(along_axes)[INSIDE], slope @ direction)

    strain = np.array([[0.1, 0.2, 0], [-0.1, 0.3, 0.1], [0.05, 0, -0.2]])
    determinant = icf.jacobian_determinant(simple(points(direction) @ strain.T, direction), **where)
    assert np.allclose(sitk.GetArrayFromImage(determinant)[INSIDE], np.linalg.det(np.eye(3) + strain))


def test_warp_between_grids(where):
    image, displacements = simple(scene(SHAPE[3])), simple(field((12, 14, 16)), np.eye(3))
    transform = sitk.DisplacementFieldTransform(sitk.Cast(displacements, sitk.sitkVectorFloat64))
    result = icf.warp(image, displacements, **where)
    assert result.GetDirection() == displacements.GetDirection()
    assert_close(
        sitk.GetArrayFromImage(result), sitk.GetArrayFromImage(sitk.Resample(image, displacements, transform)), 1e-5
    )


@pytest.mark.parametrize("function", [icf.smooth, icf.discrete_gaussian, icf.recursive_gaussian])
def test_components_are_smoothed_one_by_one(function, where):
    vectors = colours(SHAPE[3]).astype(np.uint8)
    each = [sitk.GetArrayFromImage(function(simple(vectors[..., i]), **where)) for i in range(4)]
    assert_close(sitk.GetArrayFromImage(function(simple(vectors), **where)), np.stack(each, -1), 1e-5)


def test_spacing_replaces_the_images_own(where):
    image = simple(scene(SHAPE[3]))
    result = icf.laplacian(image, spacing=(1, 2, 3), **where)
    assert (result.GetSpacing(), image.GetSpacing()) == ((1, 2, 3), SPACING)
    assert_close(sitk.GetArrayFromImage(result), icf.laplacian(scene(SHAPE[3]), spacing=(3, 2, 1), **where), 0)


def test_errors():
    image = simple(scene(SHAPE[3]))
    with pytest.raises(ValueError, match="must hold scalar pixels"):
        icf.gradient(simple(field(SHAPE[3])))
    with pytest.raises(ValueError, match="4D image"):
        icf.gradient(sitk.JoinSeries([image, image]))
    with pytest.raises(TypeError, match="fixed is an image, but moving is a NumPy array"):
        icf.demons(image, scene(SHAPE[3]))
    with pytest.raises(TypeError, match="out is for"):
        icf.laplacian(image, out=image)


@pytest.mark.parametrize("dtype", ["int16", "float32"])
def test_a_large_simpleitk_image_gets_a_result_of_its_own(dtype, where):
    array = np.random.default_rng(1).integers(0, 100, (33, 256, 256)).astype(dtype)
    image = simple(array)
    result = icf.gradient_magnitude(image, **where)
    expected = icf.gradient_magnitude(array, spacing=SPACING[::-1], **where)
    assert_close(sitk.GetArrayViewFromImage(result), expected, 1e-6)
    assert (result.GetOrigin(), result.GetDirection()) == (image.GetOrigin(), image.GetDirection())
    np.testing.assert_array_equal(sitk.GetArrayViewFromImage(image), array)
