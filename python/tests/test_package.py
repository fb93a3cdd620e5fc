# SPDX-License-Identifier: Apache-2.0
"""The package as a process sees it: imports, the fallback, signals, threads, and the examples."""

import doctest
import os
import re
import signal
import subprocess
import sys
import threading
import time
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from cases import ROOT, SHAPE, assert_close, scene

import itk_cuda_features as icf

LOADED = "{'torch', 'cupy', 'itk', 'SimpleITK', 'dask'} & set(sys.modules)"
HIDDEN_GPU = {"CUDA_VISIBLE_DEVICES": "", "ITK_CUDA_FEATURES_REQUIRE_GPU": "0"}


def python(code, **variables):
    start = "import sys, numpy as np, itk_cuda_features as icf\n"
    return subprocess.run(
        [sys.executable, "-c", start + code], env=os.environ | variables, capture_output=True, text=True
    )


def test_import_loads_no_library_and_no_driver():
    run = python(f"print({LOADED}, 'libcuda' in open('/proc/self/maps').read())")
    assert run.stdout == "set() False\n", run.stderr


@pytest.mark.gpu
def test_gpu_needs_no_other_library(gpu):
    run = python(f"icf.canny(icf.smooth(np.eye(9)))\nprint({LOADED})")
    assert (run.stdout, run.stderr) == ("set()\n", "")


def test_without_a_gpu_it_warns_once_at_the_callers_line():
    code = "print(icf.laplacian(np.eye(3))[1, 1])\nicf.sobel(np.eye(3))\nprint(icf.info().gpu)"
    run = python(code, PYTHONWARNINGS="always::RuntimeWarning", **HIDDEN_GPU)
    assert run.stdout == "-4.0\nNone\n"
    assert re.fullmatch(
        r"<string>:2: FallbackWarning: itk_cuda_features runs on the CPU: .*CUDA.*\n(  .*\n)?", run.stderr
    )


@pytest.mark.parametrize(
    ("code", "variables", "message"),
    [
        ("icf.set_require_gpu(True)", {}, "A GPU is required"),
        ("", {"ITK_CUDA_FEATURES_REQUIRE_GPU": "1"}, "A GPU is required"),
        ("", {"ITK_CUDA_FEATURES_MEMORY_LIMIT": "lots"}, "ITK_CUDA_FEATURES_MEMORY_LIMIT"),
    ],
)
def test_settings_hold(code, variables, message):
    run = python(f"{code}\ntry: icf.laplacian(np.eye(3))\nexcept icf.Error as e: print(e)", **HIDDEN_GPU | variables)
    assert message in run.stdout, run.stderr


@pytest.mark.gpu
def test_too_little_memory_falls_back(gpu):
    array, moved = scene((64, 64, 64)), scene((64, 64, 64), 1)
    icf.release_memory()
    icf.set_memory_limit(1 << 20)
    with pytest.raises(icf.Error, match="A GPU is required"):
        icf.demons(array, moved, 1)
    icf.set_require_gpu(False)
    with pytest.warns(icf.FallbackWarning, match="memory"):
        assert_close(icf.demons(array, moved, 1), icf.demons(array, moved, 1, cpu=True), 0)


@pytest.mark.gpu
def test_forked_process_falls_back(gpu):
    code = "import os\nicf.laplacian(np.eye(3))\nif os.fork(): os.wait()\nelse: print(icf.laplacian(np.eye(3))[1, 1])"
    run = python(code, ITK_CUDA_FEATURES_REQUIRE_GPU="0")
    assert run.stdout == "-4.0\n" and "fork of one that had started CUDA" in run.stderr


@pytest.fixture
def interruptible():
    """A shell's background job ignores SIGINT, and Python then installs no handler."""
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize("function", [icf.curvature_flow, icf.vector_diffusion])
def test_other_threads_run_and_ctrl_c_stops(function, where, interruptible):
    array = scene((40, 128, 128))
    function(array, 1, **where)
    # The timer can fire only if the call has released the interpreter's lock.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        function(array, 2**31 - 1, **where)
    assert time.monotonic() - start < 60
    assert_close(function(array, 0, **where), array, 0)


def test_itks_variable_limits_the_threads():
    code = (
        "import time\n"
        "own, every = time.thread_time(), time.process_time()\n"
        "icf.curvature_flow(np.ones((40, 128, 128)), 20, cpu=True)\n"
        "print((time.thread_time() - own) / (time.process_time() - every))"
    )
    run = python(code, ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS="1", OPENBLAS_NUM_THREADS="1")
    assert float(run.stdout) > 0.95, run.stderr


def test_calls_from_several_threads(where):
    arrays = [scene(SHAPE[3], seed) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda array: icf.multiscale(array, **where), arrays))
    assert_close(results, [icf.multiscale(array, **where) for array in arrays], 0)


@pytest.mark.parametrize("name", [None] + [name for name in icf.__all__ if name.islower()])
def test_docstring_has_an_example_that_runs(name):
    examples = doctest.DocTestParser().get_doctest(
        (getattr(icf, name) if name else icf).__doc__, {"np": np, "icf": icf}, str(name), None, 0
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", icf.FallbackWarning)
        failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted > 0 and failed == 0


@pytest.mark.parametrize(
    ("page", "result"),
    [
        ("README.md", "vessels"),
        ("docs/python.md", "vessels"),
        ("docs/measuring.md", "parts"),
        ("docs/registration.md", "registered"),
        ("docs/resampling-functions.md", "aligned"),
    ],
)
@pytest.mark.filterwarnings("ignore::itk_cuda_features.FallbackWarning")
def test_samples_of_the_manual_run(page, result, tmp_path, monkeypatch):
    samples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text("utf-8"), re.DOTALL)
    assert samples
    if any("dask" in sample for sample in samples):
        pytest.importorskip("zarr")
        pytest.importorskip("dask.array").from_array(scene(SHAPE[3]), 10).to_zarr(tmp_path / "stack.zarr")
    monkeypatch.chdir(tmp_path)
    names = {"volume": scene(SHAPE[3]), "fixed": scene(SHAPE[3]), "moving": scene(SHAPE[3], 1)}
    names["labels"] = (names["moving"] > names["moving"].mean()).astype(np.uint8)
    exec("\n".join(samples), names)
    assert names[result].shape == SHAPE[3]
