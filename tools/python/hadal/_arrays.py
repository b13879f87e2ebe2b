import sys
from typing import Any, TypeVar

import numpy as np

from . import _core
from ._scene import Scene, Value

Array = TypeVar("Array")


def _is_of(array: Any, library: str, kind: str) -> bool:
    # A library that was never imported has made no array.
    return library in sys.modules and isinstance(array, getattr(sys.modules[library], kind))


def _points_and_counts(c: Any) -> tuple[Any, Any]:
    """The points, contiguous and fully written, and room for their counts beside them."""
    if _is_of(c, "torch", "Tensor"):
        torch = sys.modules["torch"]
        points = c.detach().resolve_conj().resolve_neg().contiguous()
        if c.is_cuda:
            torch.cuda.synchronize(c.device)
        return points, torch.empty(c.shape, dtype=torch.int64, device=c.device)
    if _is_of(c, "cupy", "ndarray"):
        cupy = sys.modules["cupy"]
        with c.device:
            points = cupy.ascontiguousarray(c)
            c.device.synchronize()
            return points, cupy.empty(c.shape, dtype=cupy.int64)
    points = np.asarray(c)
    points = np.require(points, points.dtype.newbyteorder("="), ["C", "ALIGNED"])
    return points, np.empty(points.shape, np.int64)


def escape_time(
    c: Array,
    iterations: int = 200,
    *,
    escape_radius: float = 2,
    formula: str = "mandelbrot",
    power: int = 2,
    julia: Value = None,
    origin: tuple[str, str, str] | None = None,
    threads: int = 0,
) -> Array:
    """The first n with |z_n| > escape_radius for each point, or -1, as int64.

    `c` is a complex64 or complex128 array of NumPy, PyTorch or CuPy, and the result is of the same
    library, shape and device. A contiguous one is not copied. With `julia`, each point is a z_0.
    With `origin=(re, im, unit)`, the points are re + i im + unit * c, at any depth.
    """
    scene = Scene(
        iterations=iterations,
        escape_radius=escape_radius,
        formula=formula,
        power=power,
        julia=julia,
        threads=threads,
    )
    points, counts = _points_and_counts(c)
    if not str(points.dtype).endswith(("complex64", "complex128")):
        raise TypeError(f"escape_time takes complex64 or complex128, not {points.dtype}")
    _core.count(points, counts, scene._native, origin)
    result: Array = counts
    return result
