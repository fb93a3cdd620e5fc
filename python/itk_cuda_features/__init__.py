# SPDX-License-Identifier: Apache-2.0
"""ITK's image filters on NVIDIA GPUs, for NumPy, PyTorch, CuPy and Dask arrays, and ITK and SimpleITK images.

Each gives the true quantity, per unit of the spacing, in the input's library and on its device. For arrays, values for
each axis and the components of vectors are in the order of the array's axes; for images, in ITK's order. Every filter
takes the keywords of `Options`. With no usable GPU, the filters warn once and run on the CPU. The examples assume these
imports:

>>> import numpy as np
>>> import itk_cuda_features as icf
>>> icf.gradient(np.zeros((4, 5, 6), np.int16), spacing=(2.0, 0.7, 0.7)).shape
(4, 5, 6, 3)
"""

from . import _core
from ._bias import n4
from ._components import fill_holes, label, regional_extrema
from ._core import Error
from ._demons import demons
from ._detectors import canny, local_extrema, zero_crossing, zero_crossing_edges
from ._differences import (
    derivative,
    difference_of_gaussians_gradient,
    gradient,
    gradient_magnitude,
    jacobian_determinant,
    laplacian,
    sobel,
    vector_gradient_magnitude,
)
from ._diffusion import curvature_diffusion, curvature_flow, gradient_diffusion, gradient_vector_flow, vector_diffusion
from ._distances import distance_map
from ._gaussians import (
    discrete_gaussian,
    discrete_gaussian_derivative,
    gaussian_gradient,
    gaussian_gradient_magnitude,
    gaussian_laplacian,
    hessian,
    recursive_gaussian,
    smooth,
    structure_tensor,
)
from ._intensities import binary_threshold, clamp, rescale, shift_scale, sigmoid, vector_magnitude, window
from ._label_tables import compare_labels, label_statistics
from ._matching import match_histogram
from ._measures import eigenvalues, multiscale, objectness, vesselness
from ._morphology import closing, contour, dilate, erode, opening
from ._neighborhoods import bilateral, laplacian_sharpening, median, unsharp_mask
from ._otsu import otsu_threshold
from ._registration import exponential_field, warp
from ._resampling import resample, shrink
from ._settings import FallbackWarning, Info, info, release_memory, set_memory_limit, set_require_gpu
from ._types import Options

__version__: str = _core.VERSION

__all__ = [
    "Error",
    "FallbackWarning",
    "Info",
    "Options",
    "bilateral",
    "binary_threshold",
    "canny",
    "clamp",
    "closing",
    "compare_labels",
    "contour",
    "curvature_diffusion",
    "curvature_flow",
    "demons",
    "derivative",
    "difference_of_gaussians_gradient",
    "dilate",
    "discrete_gaussian",
    "discrete_gaussian_derivative",
    "distance_map",
    "eigenvalues",
    "erode",
    "exponential_field",
    "fill_holes",
    "gaussian_gradient",
    "gaussian_gradient_magnitude",
    "gaussian_laplacian",
    "gradient",
    "gradient_diffusion",
    "gradient_magnitude",
    "gradient_vector_flow",
    "hessian",
    "info",
    "jacobian_determinant",
    "label",
    "label_statistics",
    "laplacian",
    "laplacian_sharpening",
    "local_extrema",
    "match_histogram",
    "median",
    "multiscale",
    "n4",
    "objectness",
    "opening",
    "otsu_threshold",
    "recursive_gaussian",
    "regional_extrema",
    "release_memory",
    "resample",
    "rescale",
    "set_memory_limit",
    "set_require_gpu",
    "shift_scale",
    "shrink",
    "sigmoid",
    "smooth",
    "sobel",
    "structure_tensor",
    "unsharp_mask",
    "vector_diffusion",
    "vector_gradient_magnitude",
    "vector_magnitude",
    "vesselness",
    "warp",
    "window",
    "zero_crossing",
    "zero_crossing_edges",
]
