"""What one platform writes, another opens."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from builds import EXAMPLES, NATIVE, TRIED, Build, example, wait_until

# In 8-bit steps, as a median, since a chaotic pixel may take any value that its surroundings have.
SAME_PICTURE = 3
# Their last bits show that AVX2 and IFMA each round a reference orbit in their own way.
ROUNDED_OTHERWISE = {"nautilus-e58", "radiolarian-e1025", "slow-spiral-e30"}
WITH_NEITHER = Build("neither", ["qemu-x86_64", "-cpu", "max,-avx2", *NATIVE.words])


def pixels_of(path):
    return np.asarray(Image.open(path).convert("RGB"), float)


def check_same_picture(one, other):
    assert pixels_of(one).std() > 2 * SAME_PICTURE
    assert np.median(np.abs(pixels_of(one) - pixels_of(other))) < SAME_PICTURE


@pytest.mark.parametrize("scene", EXAMPLES, ids=lambda path: path.stem)
def test_each_example_is_right(scene):
    options = [scene, "--size=48x27", "--samples=1", "--backend=cpu"]
    TRIED("render", *options, "-o", "é 深.exr", "-o", "é 深.png")
    NATIVE("verify", "é 深.exr", "--samples=24")
    NATIVE("render", *options, "-o", "native.exr", "-o", "native.png")
    check_same_picture("é 深.png", "native.png")
    if TRIED.name != "arm64":
        return
    if scene.stem in ROUNDED_OTHERWISE:
        # Its own vectors would be SSE4's, which do not fuse.
        options = [scene, "--size=48x27", "--samples=1", "--backend=cuda-on-host", "--cache=off"]
        TRIED("render", *options, "-o", "é 深.exr")
        WITH_NEITHER("render", *options, "-o", "native.exr")
    assert Path("é 深.exr").read_bytes() == Path("native.exr").read_bytes()


@pytest.mark.parametrize("ending", ["toml", "png", "jpg", "tif", "exr"])
def test_a_scene_crosses(writer_and_reader, ending):
    writer, reader = writer_and_reader
    command = "convert" if ending == "toml" else "render"
    writer(command, example("kraken-e17"), "--size=32x18", "-o", f"é 深.{ending}")
    for build in (writer, reader):
        build("convert", f"é 深.{ending}", "-o", f"{build.name}.toml")
    assert Path(f"{TRIED.name}.toml").read_bytes() == Path("native.toml").read_bytes()


def test_a_reference_crosses(writer_and_reader):
    words = ["render", example("radiolarian-e1025"), "--size=48x27", "--cache=on", "-o", "a.exr"]
    writer, reader = writer_and_reader
    assert not writer.stats(*words)["reference_from_cache"]
    assert reader.stats(*words)["reference_from_cache"]
    NATIVE("verify", "a.exr", "--samples=24")


def test_a_killed_render_is_resumed(writer_and_reader):
    writer, reader = writer_and_reader
    words = ["render", "--size=4100x640", "--iterations=40", "--samples=2", "--threads=1"]
    journal = Path(".hadal-é 深.png.journal.partial")

    def has_an_entry():
        return journal.exists() and any(journal.read_bytes().split(b"\0", 2)[2:])

    with writer.start(*words, "--resume", "-o", "é 深.png") as process:
        wait_until(lambda: has_an_entry() or process.poll() is not None)
        process.kill()
    assert reader.stats(*words, "--resume", "-o", "é 深.png")["resumed_rows"] > 0
    NATIVE(*words, "-o", "whole.png")
    check_same_picture("é 深.png", "whole.png")


def test_strips_cross(writer_and_reader):
    writer, reader = writer_and_reader
    film = [example("seahorse-valley"), "--zoom=300", "--size=64x36", "--duration=1", "--fps=4"]
    writer("zoom", *film, "--strips=é strips", "-o", "first%d.png")
    assert reader.stats("zoom", "é strips", "-o", "again%d.png")["iterated_strips"] == 0
    check_same_picture("first3.png", "again3.png")
