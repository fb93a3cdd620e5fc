# SPDX-License-Identifier: Apache-2.0
"""Runs each instantiation of a class beside ITK's own."""

import itk
from images import assert_close, values_of


def updated_pairs(name, on_gpu, parameters):
    """Yields an updated Cuda`name` and ITK's `name` for every wrapped type. `parameters` turns that into keywords."""
    template = getattr(itk, "Cuda" + name)
    assert template.keys()
    for key in template.keys():
        reference = getattr(itk, name)[key].New(**parameters(*key))
        tested = template[key].New(GPUEnabled=on_gpu, **parameters(*key))
        reference.Update()
        tested.Update()
        assert tested.GetRanOnGPU() == on_gpu
        yield tested, reference


def assert_same_output(tested, reference, tolerance=0):
    assert_close(values_of(tested.GetOutput()), values_of(reference.GetOutput()), tolerance)
