# SPDX-License-Identifier: Apache-2.0
"""PyTorch, CuPy and JAX arrays. Each is skipped where its library is not installed."""

import gc
import os
import time

import numpy as np
import pytest
from cases import CASES, SHAPE, SPACING, assert_close, every_case_and_dimension, scene

import itk_cuda_features as icf

VOLUME = scene(SHAPE[3])
# About a quarter of a second.
CYCLES = 500_000_000


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def cupy(gpu):
    return pytest.importorskip("cupy")


@pytest.fixture
def jnp(gpu):
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    return pytest.importorskip("jax.numpy")


@pytest.fixture(params=["torch", "cupy"])
def library(request, gpu):
    """The ways up to the device and down again."""
    module = pytest.importorskip(request.param)
    if request.param == "torch":
        return lambda array: module.from_numpy(array).cuda(), lambda tensor: tensor.cpu().numpy()
    return module.asarray, module.asnumpy


def test_tensors_on_the_host(torch, where):
    for dtype in (torch.float32, torch.bfloat16, torch.int64):
        tensor = torch.from_numpy(VOLUME).to(dtype).permute(2, 0, 1)
        result = icf.laplacian(tensor, **where)
        assert isinstance(result, torch.Tensor) and result.is_cpu
        assert_close(result, icf.laplacian(tensor.double().numpy(), **where))
        assert icf.median(tensor, **where).dtype == dtype


def test_tensor_that_requires_a_gradient_is_refused(torch):
    with pytest.raises(ValueError, match=r"requires a gradient.*detach"):
        icf.laplacian(torch.ones(5, 5, requires_grad=True))


def test_tensor_with_no_storage_is_refused(torch):
    class Wrapper(torch.Tensor):
        @classmethod
        def __torch_dispatch__(cls, *arguments):
            raise AssertionError("computed")

    with pytest.raises(TypeError, match="Wrapper with no storage"):
        icf.laplacian(torch.Tensor._make_wrapper_subclass(Wrapper, (5, 5)))
    with pytest.raises(TypeError, match="FakeTensor with no storage"):
        icf.laplacian(torch._subclasses.FakeTensorMode().from_tensor(torch.ones(5, 5)))
    with pytest.raises(TypeError, match="no storage"):
        torch.vmap(icf.laplacian)(torch.ones(2, 5, 5))


def test_autograd_notices_out(torch, where):
    device = "cpu" if where else "cuda"
    weight, saved = torch.ones(5, 5, device=device, requires_grad=True), torch.ones(5, 5, device=device)
    loss = (weight * saved).sum()
    icf.laplacian(torch.eye(5, device=device), out=saved, **where)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()


@pytest.mark.gpu
def test_a_freed_result_is_not_reused_while_it_is_being_copied(torch, gpu):
    first, second = (torch.full((256, 256, 256), value) for value in (1.0, 2.0))
    # A buffer is pinned when it is filled for the second time.
    for _ in range(3):
        icf.median(first, 0)
    result, target = icf.median(first, 0), torch.empty_like(first, device="cuda")
    assert result.is_pinned()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(CYCLES)
        target.copy_(result, non_blocking=True)
    del result
    icf.median(second, 0)
    torch.cuda.synchronize()
    assert bool((target == 1).all())


@pytest.mark.gpu
def test_a_cupy_graph_keeps_its_memory_while_it_lives(cupy):
    array = scene((64, 64, 64))
    pool = cupy.get_default_memory_pool()

    def call(volume):
        return icf.hessian(icf.smooth(volume.T, keep_type=True))

    with cupy.cuda.Stream(non_blocking=True) as stream:
        volume = cupy.asarray(array, np.int16)
        call(volume)
        icf.release_memory()
        gc.collect()
        before = pool.used_bytes()
        stream.begin_capture()
        result = call(volume)
        graph = stream.end_capture()
        later = [cupy.full(size, 7, np.float32) for size in (array.size // 2, array.size) * 10]
        graph.launch(stream)
        assert all(bool((each == 7).all()) for each in later)
        assert_close(result.get(), call(array.astype(np.int16)), 0)
    del graph, result, later
    # CUDA reports the end of a graph from a thread of its own.
    deadline = time.monotonic() + 30
    while pool.used_bytes() > before and time.monotonic() < deadline:
        icf.release_memory()
    assert pool.used_bytes() == before


@pytest.mark.gpu
@every_case_and_dimension
def test_device_arrays_give_the_hosts_bits_with_no_transfer(case, dimension, library):
    up, down = library
    items = [case.inputs(SHAPE[dimension], seed) for seed in range(2)]
    batches = [np.stack(arrays) for arrays in zip(*items, strict=True)]
    expected = case(*batches, ndim=dimension, spacing=SPACING[dimension])
    on_device = [up(batch) for batch in batches]
    icf._core.reset_statistics()
    result = case(*on_device, ndim=dimension, spacing=SPACING[dimension])
    assert (type(result), result.device) == (type(on_device[0]), on_device[0].device)
    # Calls that choose a parameter from the pixels read a number back.
    assert sum(icf._core.statistics()[:2]) <= 64
    assert_close(down(result), expected, 0)
    assert all(np.array_equal(down(array), batch) for array, batch in zip(on_device, batches, strict=True))


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int64", "float16", "float32", "float64"])
def test_any_type_and_layout(dtype, library):
    up, down = library
    array = (VOLUME > 60 if dtype == "bool" else VOLUME).astype(dtype)
    for view in (lambda a: a[1:], lambda a: a[::2, :, 1::3], lambda a: a.swapaxes(0, 2)):
        for function in (icf.gradient, icf.median, lambda a: icf.smooth(a, keep_type=True)):
            result, expected = down(function(view(up(array)))), function(view(array))
            assert result.dtype == expected.dtype
            assert_close(result, expected, 0)


@pytest.mark.gpu
def test_out(library):
    up, down = library
    array, expected = up(VOLUME), icf.laplacian(VOLUME)
    for out in (up(VOLUME), up(VOLUME.T.copy()).swapaxes(0, 2), up(VOLUME.astype(np.float64)), array):
        assert icf.laplacian(array, out=out) is out
        assert_close(down(out), expected, 0)
    with pytest.raises(TypeError, match="on device 0"):
        icf.laplacian(array, out=VOLUME.copy())


@pytest.mark.gpu
def test_what_the_kernels_lack_comes_back_to_the_device(library):
    up, down = library
    with pytest.raises(icf.Error, match="GPU is required.*radius"):
        icf.discrete_gaussian(up(VOLUME), (0, 0, 40))
    assert_close(down(icf.discrete_gaussian(up(VOLUME), cpu=True)), icf.discrete_gaussian(VOLUME), 1e-5)


def pipeline(array):
    return icf.gradient(icf.multiscale(icf.curvature_flow(icf.median(array))))


@pytest.mark.gpu
def test_torchs_stream_orders_the_work_and_nothing_waits(torch, gpu):
    source, expected = torch.from_numpy(VOLUME).cuda(), pipeline(VOLUME)
    stream = torch.cuda.Stream()
    with torch.cuda.stream(stream):
        # The first round loads the kernels and fills the allocator, which may wait.
        for _ in range(2):
            tensor = torch.zeros_like(source)
            torch.cuda.synchronize()
            torch.cuda._sleep(CYCLES)
            result = pipeline(tensor.copy_(source))
            finished = stream.query()
            stream.synchronize()
            assert_close(result.cpu(), expected, 0)
    assert not finished


@pytest.mark.gpu
def test_cupys_stream_orders_the_work_and_nothing_waits(cupy):
    sleep = cupy.RawKernel(
        'extern "C" __global__ void spin(long long n) { for (n += clock64(); clock64() < n;); }', "spin"
    )
    source, expected = cupy.asarray(VOLUME), pipeline(VOLUME)
    with cupy.cuda.Stream(non_blocking=True) as stream:
        for _ in range(2):
            array = cupy.zeros_like(source)
            cupy.cuda.Device().synchronize()
            sleep((1,), (1,), (np.int64(CYCLES),))
            array[...] = source
            result = pipeline(array)
            finished = stream.done
            assert_close(result.get(), expected, 0)
    assert not finished


@pytest.mark.gpu
def test_calls_that_wait_see_the_streams_earlier_work(torch, gpu):
    source = torch.from_numpy(VOLUME).cuda()
    tensor, expected = torch.zeros_like(source), icf.canny(VOLUME)
    torch.cuda.synchronize()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(CYCLES)
        assert_close(icf.canny(tensor.copy_(source)).cpu(), expected, 0)


@pytest.mark.gpu
def test_memory_is_the_callers_and_the_input_is_not_copied(torch, gpu):
    tensor = torch.rand(64, 64, 64, device="cuda")
    icf.release_memory()
    icf.set_memory_limit(0)
    gc.collect()
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    result = icf.laplacian(tensor)
    assert torch.cuda.max_memory_allocated() - before == result.nbytes
    icf.hessian(tensor)
    assert torch.cuda.max_memory_allocated() - before > 7 * result.nbytes
    assert torch.cuda.memory_allocated() - before == result.nbytes


@pytest.mark.gpu
@pytest.mark.parametrize("function", [icf.hessian, icf.multiscale])
def test_a_large_volume_borrows_six_floats_a_voxel(function, torch, gpu):
    tensor = torch.rand(240, 250, 256, device="cuda")
    before = torch.cuda.memory_allocated()
    torch.cuda.reset_peak_memory_stats()
    result = function(tensor)
    assert torch.cuda.max_memory_allocated() - before <= result.nbytes + 6 * tensor.nbytes
    assert_close(result.cpu(), function(tensor.cpu().numpy()), 0)


WAITING_BY_DEFAULT = ("canny", "exponential_field", "match_histogram")


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize(
    "case",
    [case for case in CASES if case.name != "n4" and (case.keywords or case.name not in WAITING_BY_DEFAULT)],
    ids=lambda case: case.name,
)
def test_calls_can_be_captured_in_a_graph(case, dtype, torch, gpu):
    arrays = [array.astype(dtype) for array in case.inputs(SHAPE[3])]
    tensors = [torch.zeros_like(torch.from_numpy(array), device="cuda") for array in arrays]
    case(*tensors)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        result = case(*tensors)
    for tensor, array in zip(tensors, arrays, strict=True):
        tensor.copy_(torch.from_numpy(array))
    graph.replay()
    assert_close(result.cpu(), case(*arrays), 0)


@pytest.mark.gpu
@pytest.mark.parametrize("dtype", ["float32", "float16", "bfloat16", "int16"])
def test_jax(dtype, jnp):
    array = jnp.asarray(VOLUME, dtype)
    result = icf.gaussian_gradient(array)
    assert (type(result), result.devices()) == (type(array), array.devices())
    assert_close(result, icf.gaussian_gradient(np.asarray(array, np.float32)), 1e-6)


@pytest.mark.gpu
def test_bare_dlpack_arrays(cupy):
    view = cupy.asarray(VOLUME)[::2, :, 1::3].T

    class Bare:
        __dlpack__ = view.__dlpack__
        __dlpack_device__ = view.__dlpack_device__

    assert_close(cupy.from_dlpack(icf.laplacian(Bare())).get(), icf.laplacian(view).get(), 0)
