"""PyOpenCL's arrays, reductions, scans and sorts, compared with NumPy."""

import numpy as np
import pyopencl as cl
from pyopencl import algorithm, array, clmath, clrandom, reduction, scan

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
random = np.random.default_rng(1)


def check_arrays(host):
    reals = host.astype(np.float64) / 7
    device = array.to_device(queue, reals)
    np.testing.assert_allclose((2 * device + clmath.sin(device) * device).get(), 2 * reals + np.sin(reals) * reals)
    np.testing.assert_allclose(abs(device * (3 + 4j)).get(), 5 * np.abs(reals))
    order = random.permutation(host.size).astype(np.int32)
    np.testing.assert_array_equal(array.take(device, array.to_device(queue, order)).get(), reals[order])


def check_reductions(host):
    device = array.to_device(queue, host)
    assert array.sum(device).get() == host.sum()
    assert array.max(device).get() == host.max()
    assert array.dot(device, device, dtype=np.int64).get() == np.dot(host.astype(np.int64), host)
    odd = reduction.ReductionKernel(context, np.int32, "0", "a + b", "x[i] & 1", "const int *x")
    assert odd(device).get() == (host & 1).sum()


def check_scans(host):
    device = array.to_device(queue, host)
    np.testing.assert_array_equal(array.cumsum(device).get(), np.cumsum(host))
    kept, count, _ = algorithm.copy_if(device, "ary[i] > 10")
    np.testing.assert_array_equal(kept.get()[: count.get()], host[host > 10])
    scan.InclusiveScanKernel(context, np.int32, "max(a, b)", "INT_MIN")(device)
    np.testing.assert_array_equal(device.get(), np.maximum.accumulate(host))


def check_sort(host):
    keys = np.abs(host)
    sorter = algorithm.RadixSort(context, "int *keys", key_expr="keys[i]", sort_arg_names=["keys"])
    (result,), _ = sorter(array.to_device(queue, keys), key_bits=8)
    np.testing.assert_array_equal(result.get(), np.sort(keys))


for size in (37, 300_007):
    for check in (check_arrays, check_reductions, check_scans, check_sort):
        check(random.integers(-100, 100, size, dtype=np.int32))
assert abs(clrandom.rand(queue, 100_000, np.float32).get().mean() - 0.5) < 0.01
print("PyOpenCL agrees with NumPy on", context.devices[0].platform.name)
