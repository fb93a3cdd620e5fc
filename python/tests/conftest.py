# SPDX-License-Identifier: Apache-2.0
import pytest

import itk_cuda_features as icf


@pytest.fixture(autouse=True)
def _settings_come_back():
    before = icf.info()
    yield
    icf.set_require_gpu(before.require_gpu)
    icf.set_memory_limit(before.memory_limit)


@pytest.fixture
def gpu():
    """Skips without a GPU, unless one is required. With one, falling back to the CPU is an error."""
    found = icf.info()
    if not found.gpu:
        (pytest.fail if found.require_gpu else pytest.skip)(found.why_no_gpu)
    icf.set_require_gpu(True)


@pytest.fixture(params=[pytest.param("host", marks=pytest.mark.host), pytest.param("gpu", marks=pytest.mark.gpu)])
def where(request):
    """The keywords that choose the CPU's or the GPU's code."""
    if request.param == "host":
        return {"cpu": True}
    request.getfixturevalue("gpu")
    return {}
