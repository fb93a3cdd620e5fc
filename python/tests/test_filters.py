# SPDX-License-Identifier: Apache-2.0
"""The values, against SimpleITK called directly, NumPy and SciPy."""

import itertools

import numpy as np
import pytest
import SimpleITK as sitk
from cases import CASES, ROOT, SHAPE, SPACING, TABLES, assert_close, colours, every_case_and_dimension, field, scene
from scipy import ndimage

import itk_cuda_features as icf


def as_image(array, dimension):
    """Vectors go from the array's order to ITK's."""
    is_vector = array.ndim > dimension
    image = sitk.GetImageFromArray(array[..., ::-1] if is_vector else array, isVector=is_vector)
    image.SetSpacing(SPACING[dimension][::-1])
    return image


def as_array(image):
    array = sitk.GetArrayFromImage(image)
    return array[..., ::-1] if array.ndim > image.GetDimension() else array


def registered(kind):
    def run(fixed, moving):
        registration = kind()
        registration.SetNumberOfIterations(4)
        registration.SetMaximumRMSError(0)
        return registration.Execute(fixed, moving)

    return run


def warped(image, displacements):
    transform = sitk.DisplacementFieldTransform(sitk.Cast(displacements, sitk.sitkVectorFloat64))
    return sitk.Resample(image, transform, sitk.sitkLinear, -7)


# The same calls as in CASES. Axis 1 of an array is ITK's last but one.
IN_SIMPLEITK = {
    "gradient": sitk.Gradient,
    "gradient_magnitude": sitk.GradientMagnitude,
    "laplacian": sitk.Laplacian,
    "derivative": lambda image: sitk.Derivative(image, image.GetDimension() - 2, 3) / image.GetSpacing()[-2] ** 2,
    "jacobian_determinant": sitk.DisplacementFieldJacobianDeterminant,
    "smooth": lambda image: sitk.SmoothingRecursiveGaussian(image, 1.5),
    "discrete_gaussian": lambda image: sitk.DiscreteGaussian(image, 2.25),
    "recursive_gaussian": lambda image: (
        sitk.RecursiveGaussian(image, 1.5, False, 2, image.GetDimension() - 2) / image.GetSpacing()[-2] ** 2
    ),
    "gaussian_gradient": lambda image: sitk.GradientRecursiveGaussian(image, 1.5, True),
    "gaussian_gradient_magnitude": lambda image: sitk.GradientMagnitudeRecursiveGaussian(image, 1.5),
    "gaussian_laplacian": lambda image: sitk.LaplacianRecursiveGaussian(image, 1.5),
    "zero_crossing": sitk.ZeroCrossing,
    "zero_crossing_edges": lambda image: sitk.ZeroCrossingBasedEdgeDetection(image, 1, maximumError=0.01),
    "curvature_flow": lambda image: sitk.CurvatureFlow(image, 0.05, 3),
    "median": sitk.Median,
    "bilateral": lambda image: sitk.Bilateral(image, 1.1, 20),
    "unsharp_mask": lambda image: sitk.UnsharpMask(image, amount=2),
    "laplacian_sharpening": sitk.LaplacianSharpening,
    "classic": registered(sitk.DemonsRegistrationFilter),
    "symmetric": registered(sitk.FastSymmetricForcesDemonsRegistrationFilter),
    "diffeomorphic": registered(sitk.DiffeomorphicDemonsRegistrationFilter),
    "warp": warped,
}
# ITK's result is the true one for these only where the spacing is the same along all axes. Here it is 0.7.
ON_ISOTROPIC_GRIDS = {
    "sobel": lambda image: sitk.SobelEdgeDetection(image) / ({2: 8, 3: 44}[image.GetDimension()] * 0.7),
    "canny": lambda image: sitk.CannyEdgeDetection(image, 2, 6, [1] * 3),
    "gradient_diffusion": lambda image: sitk.GradientAnisotropicDiffusion(image, 0.35 / 2 ** image.GetDimension(), 2),
    "curvature_diffusion": lambda image: sitk.CurvatureAnisotropicDiffusion(image, 0.35 / 2 ** image.GetDimension(), 2),
}
IN_SIMPLEITK |= ON_ISOTROPIC_GRIDS
dimensions = pytest.mark.parametrize("dimension", [2, 3])


def test_every_filter_has_a_case():
    others = {
        "Error",
        "FallbackWarning",
        "Info",
        "Options",
        "info",
        "release_memory",
        "set_memory_limit",
        "set_require_gpu",
    }
    assert {case.name for case in CASES} == set(icf.__all__) - others - set(TABLES)


@dimensions
@pytest.mark.parametrize("name", IN_SIMPLEITK)
def test_result_is_simpleitks(name, dimension, where):
    case = next(case for case in CASES if name in (case.name, case.keywords.get("variant")))
    arrays = case.inputs(SHAPE[dimension])
    images = [as_image(array, dimension) for array in arrays]
    if name in ON_ISOTROPIC_GRIDS:
        images[0].SetSpacing([0.7] * dimension)
    expected = as_array(IN_SIMPLEITK[name](*images))
    assert_close(case(*arrays, spacing=images[0].GetSpacing()[::-1], **where), expected, case.tolerance)
    keywords = case.keywords | ({"axis": dimension - 2} if "axis" in case.keywords else {})
    assert_close(as_array(getattr(icf, case.name)(*images, **keywords, **where)), expected, case.tolerance)


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", ["float32", "float64", "int16", "uint32"])
@every_case_and_dimension
def test_gpu_gives_the_cpus_result(case, dimension, dtype, gpu):
    if case.name in ("warp", "resample", "shrink") and "int" in dtype:
        pytest.skip("A value near a half may round either way. test_warp_rounds_to_the_nearest_integer covers these.")
    arrays = [(np.abs(array) if dtype == "uint32" else array).astype(dtype) for array in case.inputs(SHAPE[dimension])]
    actual, expected = (case(*arrays, spacing=SPACING[dimension], cpu=cpu) for cpu in (False, True))
    assert actual.dtype == expected.dtype
    assert_close(actual, expected, case.tolerance)


@pytest.mark.parametrize("name", ["gradient", "smooth", "gaussian_gradient", "median", "curvature_flow", "canny"])
def test_on_a_real_scan(name, where):
    head = sitk.Cast(sitk.ReadImage(ROOT / "test" / "Input" / "KmeansTest_T1UCharRaw.nii.gz"), sitk.sitkFloat32)
    head.SetDirection(np.eye(3).ravel())
    if name in ON_ISOTROPIC_GRIDS:
        head.SetSpacing([2] * 3)
    case = next(case for case in CASES if case.name == name)
    actual, expected = as_array(case(head, **where)), as_array(IN_SIMPLEITK[name](head))
    if name == "curvature_flow":
        # ITK takes a gradient under 3e-5 for none, whatever the unit. A few voxels of the background have one.
        skipped = (expected == 0) & (np.abs(actual) > 1e-3)
        assert skipped.sum() < 10
        actual[skipped] = 0
    assert_close(actual, expected, case.tolerance)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_discrete_gaussian_derivative_is_the_derivative_of_the_gaussian(order, where):
    array, keywords = scene(SHAPE[2]).astype(np.float64), {"spacing": SPACING[2], **where}
    expected = icf.derivative(icf.discrete_gaussian(array, 1.5, **keywords), order=order, **keywords)
    assert_close(icf.discrete_gaussian_derivative(array, 1.5, order=order, **keywords)[2:-2], expected[2:-2], 1e-12)


@dimensions
def test_gradient_is_numpys_inside_the_border(dimension, where):
    array = scene(SHAPE[dimension]).astype(np.float64)
    array[(5,) * dimension] = np.inf
    inside = (slice(1, -1),) * dimension
    actual = icf.gradient(array, spacing=SPACING[dimension], **where)
    expected = np.stack(np.gradient(array, *SPACING[dimension]), -1)
    np.testing.assert_allclose(actual[inside], expected[inside], rtol=0, atol=1e-12)


def test_values_for_each_axis_are_in_the_arrays_order(where):
    array = scene(SHAPE[3])
    assert_close(icf.median(array, (0, 1, 2), **where), ndimage.median_filter(array, (1, 3, 5), mode="nearest"), 0)
    image = sitk.GetImageFromArray(array)
    expected = sitk.SmoothingRecursiveGaussian(image, (3, 2, 1))
    assert_close(icf.smooth(array, (1, 2, 3), **where), as_array(expected), 1e-5)
    assert_close(as_array(icf.smooth(image, (3, 2, 1), **where)), as_array(expected), 1e-5)
    assert_close(icf.derivative(array, axis=-1, **where)[..., 1:-1], np.gradient(array, axis=2)[..., 1:-1])
    stretched = icf.bilateral(array, domain_sigma=1, spacing=(2, 1, 0.5), **where)
    assert_close(icf.bilateral(array, domain_sigma=(0.5, 1, 2), **where), stretched)


@pytest.mark.parametrize("smoothing", [icf.smooth, icf.discrete_gaussian])
@pytest.mark.parametrize("sigma", list(itertools.product((0, 2), repeat=3)))
def test_sigma_of_zero_leaves_its_axis_alone(smoothing, sigma, where):
    expected = array = scene(SHAPE[3])
    for axis in np.flatnonzero(sigma):
        image = sitk.GetImageFromArray(expected)
        variance = [4 * (other == 2 - axis) for other in range(3)]
        recursive = smoothing is icf.smooth
        expected = as_array(
            sitk.RecursiveGaussian(image, 2, direction=int(2 - axis))
            if recursive
            else sitk.DiscreteGaussian(image, np.array(variance, float))
        )
    assert_close(smoothing(array, sigma, **where), expected, 1e-5)


@pytest.mark.parametrize(("function", "keyword"), [(icf.unsharp_mask, "sigma"), (icf.bilateral, "domain_sigma")])
def test_sigma_of_zero_filters_slice_by_slice(function, keyword, where):
    array = scene(SHAPE[3])
    assert_close(
        function(array, **{keyword: (0, 1, 1)}, **where), function(array, **{keyword: 1}, ndim=2, **where), 1e-5
    )


@pytest.mark.parametrize("smoothing", [icf.smooth, icf.discrete_gaussian])
@pytest.mark.parametrize("dtype", ["uint8", "int16", "int64", "bool", "float16"])
def test_keep_type_rounds_and_saturates(smoothing, dtype, where):
    array = np.zeros((24, 24))
    array[:, 12:] = 255
    array = array.astype(dtype)
    kept, real = (smoothing(array, 0.6, keep_type=keep, **where) for keep in (True, False))
    assert kept.dtype == dtype
    expected = real if dtype == "float16" else np.clip(np.rint(real), *((0, 255) if dtype == "uint8" else (-999, 999)))
    assert np.array_equal(kept, expected.astype(dtype))


def test_wide_kernels_are_whole_or_say_so(where):
    impulse = np.zeros((1, 201))
    impulse[0, 100] = 1
    taps = icf.discrete_gaussian(impulse, (0, 14), maximum_error=1e-5, **where)[0]
    assert np.sum(taps * np.arange(-100, 101) ** 2) == pytest.approx(196, rel=1e-3)
    with pytest.warns(RuntimeWarning, match="maximum_kernel_width=8 cuts"):
        icf.discrete_gaussian(impulse, (0, 14), maximum_kernel_width=8, **where)


@pytest.mark.parametrize("sigma", [0.8, 1, 2, 3])
def test_canny_breaks_ties_as_itk_does(sigma, where):
    square = np.zeros((40, 40), np.float32)
    square[10:30, 12:28] = 100
    expected = as_array(sitk.CannyEdgeDetection(sitk.GetImageFromArray(square), 2, 4, [sigma**2] * 2))
    assert_close(icf.canny(square, sigma, upper=4, **where), expected, 0)


def test_canny_chooses_its_thresholds(where):
    array = scene(SHAPE[2])
    upper = 2 * np.sqrt(np.mean(icf.gradient_magnitude(icf.discrete_gaussian(array, **where), **where) ** 2))
    assert_close(icf.canny(array, **where), icf.canny(array, lower=upper / 2, **where), 0)
    array[3, 3] = np.nan
    with pytest.raises(ValueError, match="NaN"):
        icf.canny(array, **where)


@dimensions
@pytest.mark.parametrize("sigma", [1.5, 9])
def test_tensors_are_in_the_arrays_order(dimension, sigma, where):
    array, spacing = scene(SHAPE[dimension]), SPACING[dimension]
    pairs = list(itertools.combinations_with_replacement(range(dimension), 2))

    def derivative(*axes):
        image = as_image(array.astype(np.float64), dimension)
        for axis in range(dimension):
            image = sitk.RecursiveGaussian(image, sigma, False, axes.count(axis), dimension - 1 - axis)
        return as_array(image) / np.prod([spacing[axis] for axis in axes])

    assert_close(
        icf.hessian(array, sigma, spacing=spacing, **where), np.stack([derivative(*p) for p in pairs], -1), 1e-5
    )
    products = [
        as_array(sitk.SmoothingRecursiveGaussian(as_image(derivative(i) * derivative(j), dimension), 2))
        for i, j in pairs
    ]
    assert_close(
        icf.structure_tensor(array, gradient_sigma=sigma, spacing=spacing, **where), np.stack(products, -1), 1e-5
    )


def test_measures_follow_their_definitions(where):
    array = scene(SHAPE[3])
    tensors = icf.hessian(array, 1.5, **where)
    values = np.linalg.eigvalsh(tensors[..., [[0, 1, 2], [1, 3, 4], [2, 4, 5]]].astype(np.float64))
    assert_close(icf.eigenvalues(tensors, **where), values)
    assert_close(icf.eigenvalues(array, 1.5, **where), values)

    ordered = np.take_along_axis(values, np.abs(values).argsort(-1), -1)
    a, b, c = np.moveaxis(np.abs(ordered), -1, 0)
    frangi = -np.expm1(-2 * (b / c) ** 2) * np.exp(-2 * a * a / (b * c)) * -np.expm1(-(a * a + b * b + c * c) / 50)
    assert_close(icf.objectness(tensors, **where), c * frangi * (ordered[..., 1:] <= 0).all(-1), 1e-4)
    assert_close(
        icf.objectness(tensors, dark=True, unscaled=True, **where), frangi * (ordered[..., 1:] >= 0).all(-1), 1e-4
    )

    strength, third = -values[..., 1], values[..., 2]
    sato = strength * np.exp(-((third / strength / np.where(third <= 0, 0.5, 2)) ** 2) / 2) * (strength > 0)
    assert_close(icf.vesselness(tensors, **where), sato, 1e-4)
    assert_close(icf.vesselness(-tensors, dark=True, **where), sato, 1e-4)


@pytest.mark.parametrize("dark", [False, True])
@pytest.mark.parametrize("measure", ["objectness", "vesselness"])
def test_multiscale_is_the_largest_of_its_scales(measure, dark, where):
    array = scene(SHAPE[3])
    scales = [getattr(icf, measure)(array, sigma, dark=dark, normalize=True, **where) for sigma in (1, 2, 4)]
    assert_close(icf.multiscale(array, steps=3, measure=measure, dark=dark, **where), np.max(scales, axis=0), 1e-4)


@pytest.mark.parametrize("dtype", ["uint8", "float32"])
@pytest.mark.parametrize("minima", [False, True])
@pytest.mark.parametrize("face_connected", [False, True])
def test_local_extrema_are_strict(dtype, minima, face_connected, where):
    array, sign = scene(SHAPE[3]).astype(dtype), -1.0 if minima else 1.0
    footprint = ndimage.generate_binary_structure(3, 1 if face_connected else 3)
    footprint[1, 1, 1] = False
    others = ndimage.maximum_filter(sign * array, footprint=footprint, mode="constant", cval=-np.inf)
    actual = icf.local_extrema(array, minima=minima, face_connected=face_connected, threshold=40.5, **where)
    assert_close(actual, (sign * array > others) & (sign * array > sign * 40.5), 0)


def test_wide_differences_of_unsigned_pixels_are_signed(where):
    array = scene(SHAPE[3]).astype(np.uint32)
    taps = np.array([-1, 0, 0, 0, 0, 0, 1]) / 6
    expected = [ndimage.correlate1d(array.astype(float), taps, axis, mode="nearest") for axis in range(3)]
    assert_close(icf.difference_of_gaussians_gradient(array, 3, **where), np.stack(expected, -1), 1e-12)


def test_filters_of_vectors_follow_their_definitions(where):
    vectors = colours(SHAPE[2])
    slopes = np.stack([icf.gradient(vectors[..., i], **where) for i in range(4)], -2).astype(np.float64)
    values = np.linalg.eigvalsh(np.swapaxes(slopes, -1, -2) @ slopes)
    assert_close(icf.vector_gradient_magnitude(vectors, sum_of_squares=False, **where), values[..., 1] - values[..., 0])
    assert_close(icf.vector_gradient_magnitude(vectors, **where), np.sqrt(values.sum(-1)))

    # Equal components scale the gradient and its average alike.
    alone = as_array(sitk.GradientAnisotropicDiffusion(sitk.GetImageFromArray(vectors[..., 0]), 0.125, 1))
    assert_close(icf.vector_diffusion(vectors[..., [0, 0]], **where), np.stack([alone, alone], -1), 1e-5)
    alone = icf.gradient_diffusion(vectors[..., 0], spacing=(0.01, 0.03), **where)
    assert_close(icf.vector_diffusion(vectors[..., :1], spacing=(0.01, 0.03), **where)[..., 0], alone, 1e-5)

    flow = target = field(SHAPE[2]).astype(np.float64)
    for _ in range(3):
        pull = (target**2).sum(-1, keepdims=True)
        flow = flow + (pull * (target - flow) + 10 * ndimage.laplace(flow, mode="nearest", axes=(0, 1))) / (40 + pull)
    assert_close(icf.gradient_vector_flow(target, 3, noise_level=10, **where), flow)


def test_exponential_of_a_spin_is_a_rotation(where):
    y, x = (np.indices((41, 41)) - 20.0) * np.reshape((1.0, 0.5), (2, 1, 1))
    result = icf.exponential_field(0.3 * np.stack([x, -y], -1), spacing=(1, 0.5), **where)
    cos, sin = np.cos(0.3), np.sin(0.3)
    assert_close(result[14:27, 14:27], np.stack([cos * y + sin * x - y, cos * x - sin * y - x], -1)[14:27, 14:27], 1e-2)


def test_warp_keeps_labels(where):
    labels = scene(SHAPE[3]).astype(np.int64)
    step = np.broadcast_to(np.float32([0.2, 1.2, -2.1]), (10, 12, 14, 3))
    result = icf.warp(labels, step, interpolation="nearest", padding=-1, **where)
    assert result.dtype == np.int64
    assert np.array_equal(result, np.pad(labels[:10, 1:13, :12], [(0, 0), (0, 0), (2, 0)], constant_values=-1))


@pytest.mark.parametrize("variant", ["classic", "symmetric", "diffeomorphic"])
def test_demons_takes_images_of_two_sizes(variant, where):
    fixed, moving = scene(SHAPE[3]), scene(SHAPE[3], 1)
    keywords = {"variant": variant, "sigma": (1, 2, 0), "update_sigma": 0.8, "spacing": SPACING[3]}
    keywords["match_intensities"] = False
    larger = np.pad(moving, [(0, 4)] * 3, "edge")
    expected = icf.demons(np.pad(fixed, [(0, 4)] * 3, "edge"), larger, 2, cpu=True, **keywords)
    # Away from the faces where the two fixed images differ.
    inside = (slice(0, -9),) * 3
    assert_close(icf.demons(fixed, larger, 2, **keywords, **where)[inside], expected[:19, :23, :29][inside], 2e-3)
