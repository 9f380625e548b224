"""PyOpenCL's generated kernels against NumPy. With --cached, all must come from its binary cache."""

import logging
import sys

import numpy as np
import pyopencl as cl
import pyopencl.array as cla
from pyopencl.elementwise import ElementwiseKernel

messages = []
handler = logging.Handler()
handler.emit = lambda record: messages.append(record.getMessage())
logging.getLogger("pyopencl.cache").addHandler(handler)
logging.getLogger("pyopencl.cache").setLevel(logging.DEBUG)

(platform,) = cl.get_platforms()
assert platform.name == "Yoke"
context = cl.Context(platform.get_devices(cl.device_type.GPU))
queue = cl.CommandQueue(context)

random = np.random.default_rng(1)
x, y = random.integers(-9, 9, (2, 50_001), dtype=np.int32)
x_device, y_device = cla.to_device(queue, x), cla.to_device(queue, y)

blend = ElementwiseKernel(context, "int a, int *x, int *y", "y[i] = a * x[i] + y[i]")
for a in (2, -3):
    blend(a, x_device, y_device)
    y += a * x
    assert np.array_equal(y_device.get(), y)
assert cla.dot(x_device, y_device).get() == x @ y
assert np.array_equal(y_device.map_to_host(), y)

unit = cl.Program(context, "int one() { return 1; }").compile()
try:
    cl.link_program(context, [unit, unit])
    sys.exit("a function was defined twice, and still linked")
except cl.Error as error:
    assert error.code == cl.status_code.LINK_PROGRAM_FAILURE

if "--cached" in sys.argv:
    assert any("cache hit" in message for message in messages), messages
    assert not any("cache miss" in message for message in messages), messages
