"""What a release saved keeps loading. The file was made from `meshes` and must not be made anew."""

import json
from pathlib import Path

import numpy as np
import pytest

from benchmarks.geometry import joined, plate
from unfold_precice import InputError, Interface, Transform

STORED = Path(__file__).with_name("format-1.mapping")


def meshes():
    """A shell in other units, so that the file holds back faces, arms and a transform."""
    sheet = plate((5, 5))
    fluid = joined(sheet.moved([0, 0, 0.01]), sheet.flipped().moved([0, 0, -0.01]))
    return fluid.mesh(), plate((4, 4)).moved(scale=1000).mesh()


def test_format_1_loads_whole():
    interface, (fluid, solid) = Interface.load(STORED), meshes()
    assert (interface.fluid, interface.solid) == (fluid, solid)
    assert interface.settings.transform == Transform(1e-3)
    assert interface.quality("solid").two_sided.all()
    assert len(interface.embedding) > 0
    pressure = np.sign(fluid.points[:, 2]) * fluid.points[:, 0]
    assert interface.to_solid(pressure) == pytest.approx(2e-3 * solid.points[:, 0], abs=1e-12)
    moved = interface.to_fluid(np.cross([1, 2, 3], solid.points))
    assert moved == pytest.approx(np.cross([1, 2, 3], fluid.points), abs=1e-12)


def rewritten(path, change):
    with np.load(STORED) as stored:
        arrays = dict(stored)
    change(arrays)
    np.savez(path, **arrays)
    return path


def test_a_later_format_asks_for_an_upgrade(tmp_path):
    def later(arrays):
        arrays["unfold-precice"] = np.array(json.dumps({"format": 2}))

    with pytest.raises(InputError, match="format 2.*Upgrade"):
        Interface.load(rewritten(tmp_path / "later.npz", later))


@pytest.mark.parametrize("name", ["columns", "rows", "starts", "arms/nodes", "arms/rows"])
def test_indices_beyond_the_meshes_are_refused(name, tmp_path):
    def spoil(arrays):
        arrays[f"motion/fluid/{name}"][-1] += 10_000

    with pytest.raises(InputError, match="damaged"):
        Interface.load(rewritten(tmp_path / "spoilt.npz", spoil))


def test_a_mesh_named_as_the_cache_is_left_alone(tmp_path):
    for name, text in (("a.vtu", "<?xml version='1.0'?>"), ("a.csv", "x,y,z\n1,2,3\n")):
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError, match="left as it is"):
            Interface.cached(tmp_path / name, *meshes(), transform=Transform(1e-3))
        assert (tmp_path / name).read_text() == text
