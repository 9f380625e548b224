"""Assigns points to their nearest centre, in plain PyOpenCL that knows nothing of Yoke.

yoke run --summary -- python3 samples/pyopencl/nearest_centre.py
"""

import argparse
import sys
import time

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void nearest_centre(global const float4* points, global const float4* centres, int count,
                           global int* nearest) {
  size_t i = get_global_id(0);
  float least = INFINITY;
  int best = 0;
  for (int c = 0; c < count; ++c) {
    float4 d = points[i] - centres[c];
    if (dot(d, d) < least) least = dot(d, d), best = c;
  }
  nearest[i] = best;
}
"""
CENTRES = 256
CHECKED = 2000


def main() -> int:
    parser = argparse.ArgumentParser(
        description="Assigns points to their nearest centre."
    )
    parser.add_argument("--points", type=int, default=1 << 20)
    count = parser.parse_args().points
    if count < 1:
        parser.error("--points must be at least 1")

    # Whole numbers, so that every device finds exactly the same distances.
    random = np.random.default_rng(0)
    points = random.integers(0, 1000, (count, 4)).astype(np.float32)
    centres = random.integers(0, 1000, (CENTRES, 4)).astype(np.float32)
    nearest = np.empty(count, np.int32)

    context = cl.create_some_context(interactive=False)
    queue = cl.CommandQueue(context)
    kernel = cl.Program(context, SOURCE).build().nearest_centre
    points_buffer = cl.Buffer(context, cl.mem_flags.READ_ONLY, points.nbytes)
    centres_buffer = cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=centres)
    nearest_buffer = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, nearest.nbytes)

    print(f"{count} points and {CENTRES} centres on {context.devices[0].name}")
    for run in range(5):
        start = time.perf_counter()
        cl.enqueue_copy(queue, points_buffer, points)
        kernel(
            queue,
            (count,),
            None,
            points_buffer,
            centres_buffer,
            np.int32(CENTRES),
            nearest_buffer,
        )
        cl.enqueue_copy(queue, nearest, nearest_buffer)
        print(f"run {run + 1}: {1e3 * (time.perf_counter() - start):.1f} ms")

    some = random.integers(0, count, CHECKED)
    wanted = ((points[some, None] - centres) ** 2).sum(axis=2).argmin(axis=1)
    right = np.array_equal(nearest[some], wanted)
    print("the result agrees with NumPy" if right else "the result is WRONG")
    return 0 if right else 1


if __name__ == "__main__":
    sys.exit(main())
