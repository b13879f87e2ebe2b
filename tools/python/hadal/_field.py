from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._scene import FilePath, Scene, Value, load, warn_of


@dataclass(frozen=True, eq=False)
class Field:
    """A value for each pixel, indexed [row, column] from the top left."""

    count: NDArray[np.int64]
    """The first n with |z_n| past the escape radius, or -1 if there is none within the limit."""
    fraction: NDArray[np.float32]
    """count + fraction is the smooth count."""
    phase: NDArray[np.float32]
    """arg z_n, in turns."""
    distance: NDArray[np.float32]
    """The estimated distance to the set, in pixels."""
    stats: _core.Stats


def render(scene: Scene | FilePath | None = None, /, **options: Value) -> Field:
    """Iterates a scene, a location file or the options alone. Options override the others."""
    if not isinstance(scene, Scene):
        scene = Scene() if scene is None else load(scene)
    if "channels" in options:
        raise _core.InputError("channels: a field has them all")
    native = scene.replace(**options, channels="N,NF,T,DEX,DEY")._native
    count, fraction, phase, across, up, stats = _core.iterate(native)
    warn_of(stats.warnings)
    return Field(count, fraction, phase, np.hypot(across, up, out=across), stats)
