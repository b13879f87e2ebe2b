"""Times escape_time beside a plain NVIDIA Warp kernel: `python warp_bench.py [cpu|cuda]`.

It needs warp-lang, and for a GPU, cupy.
"""

import os
import sys
import timeit
from collections.abc import Callable
from importlib import import_module

import numpy as np
import warp as wp

import hadal

SIDE = 2048
ITERATIONS = 200


@wp.kernel
def plain_kernel(points: wp.array(dtype=wp.vec2), counts: wp.array(dtype=wp.int32)) -> None:
    c = points[wp.tid()]
    z = wp.vec2(0.0, 0.0)
    counts[wp.tid()] = -1
    for n in range(1, ITERATIONS + 1):
        z = wp.vec2(z[0] * z[0] - z[1] * z[1], 2.0 * z[0] * z[1]) + c
        if wp.length_sq(z) > 4.0:
            counts[wp.tid()] = n
            break


def best_seconds(work: Callable[[], object]) -> float:
    return min(timeit.repeat(work, number=1, repeat=7))


def main(device: str) -> None:
    line = np.linspace(-1.5, 1.5, SIDE)
    on_host = (line - 0.5 + 1j * line[:, None]).astype(np.complex64)
    points = wp.array(on_host.view(np.float32).reshape(-1, 2), dtype=wp.vec2, device=device)
    counts = wp.empty(SIDE * SIDE, dtype=wp.int32, device=device)

    def run_warp() -> None:
        wp.launch(plain_kernel, dim=SIDE * SIDE, inputs=[points, counts], device=device)
        wp.synchronize()

    def report(name: str, threads: int) -> None:
        seconds = best_seconds(lambda: hadal.escape_time(c, ITERATIONS, threads=threads))
        print(f"Hadal, {name}: {1000 * seconds:.1f} ms, {warp_seconds / seconds:.1f} times as fast")

    arrays = np if device == "cpu" else import_module("cupy")
    c = arrays.asarray(on_host)
    warp_seconds = best_seconds(run_warp)
    print(f"Warp, {'1 thread' if device == 'cpu' else device}: {1000 * warp_seconds:.1f} ms")
    for threads in sorted({1, os.cpu_count() or 1}) if device == "cpu" else [0]:
        report(f"{threads} thread(s)" if threads else device, threads)
    same = hadal.escape_time(c, ITERATIONS).ravel() == arrays.asarray(counts.numpy())
    print(f"{100 * float(same.mean()):.3f}% of the counts are equal")


if __name__ == "__main__":
    main(sys.argv[1] if len(sys.argv) > 1 else "cpu")
