"""Remeshing, saved mappings and the cache."""

import numpy as np
import pytest

from benchmarks.geometry import blade, nozzle, plate
from tests.mapping.pairs import built, built_throughout, noise, pair
from unfold_precice import InputError, Interface, Transform


def assert_same_mapping(one, other):
    fluid, solid = noise(*one.fluid.points.shape), noise(*one.solid.points.shape)
    for constraint in ("consistent", "conservative", "scaled-consistent"):
        for to, values in (("to_solid", fluid), ("to_fluid", solid)):
            for given in (values, 5 + values[:, 0]):
                expected = getattr(other, to)(given, constraint)
                assert getattr(one, to)(given, constraint) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("side", ["fluid", "solid"])
@pytest.mark.parametrize("counts", [(20, 30), (30, 20), (26, 31)])
def test_remeshing_rebuilds_once_and_equals_a_fresh_start(side, counts, cells, connect):
    samples = {
        "fluid": nozzle((20, 30), "unstructured"),
        "solid": nozzle((20, 30), "unstructured", seed=1),
    }
    interface = connect(**samples)
    assert_same_mapping(interface, connect(**samples))
    samples[side] = nozzle(counts)
    assert interface.remesh(**{side: samples[side].mesh(cells)})
    assert not interface.remesh(**{name: sample.mesh(cells) for name, sample in samples.items()})
    assert_same_mapping(interface, connect(**samples))
    assert interface.builds == 2


def test_new_cells_on_the_same_points_count_as_remeshing():
    fluid, solid = pair("blade")
    interface = Interface(fluid.points, solid.points)
    assert interface.remesh(fluid.mesh(), solid.mesh())
    assert_same_mapping(interface, built("blade", True)[2])


def test_a_refused_remesh_leaves_the_old_mapping(connect):
    fluid, solid = blade(900), blade(500)
    interface = connect(fluid, solid)
    with pytest.raises(InputError):
        interface.remesh(solid=1000 * blade(400).points)
    assert_same_mapping(interface, connect(fluid, solid))


@pytest.mark.parametrize("name", ["thinner-solid", "section", "flat-shell", "wingbox"])
def test_a_saved_mapping_loads_without_pickle_or_set_up(name, cells, tmp_path):
    *_, interface = built_throughout(name, cells)
    interface.save(tmp_path / "mapping")
    assert [path.name for path in tmp_path.iterdir()] == ["mapping"]
    with np.load(tmp_path / "mapping", allow_pickle=False) as stored:
        assert all(stored[key].dtype != object for key in stored)
    loaded = Interface.load(tmp_path / "mapping")
    assert_same_mapping(loaded, interface)
    assert np.array_equal(loaded.quality("solid").gap, interface.quality("solid").gap)
    assert len(loaded.embedding) == len(interface.embedding)
    assert loaded.builds == 0


def test_settings_survive_saving_and_remeshing_after_it(tmp_path):
    settings = {"bounded": True, "transform": Transform(2.0, shift=[0, 0, -2])}
    fluid, solid = plate((9, 9)).points, plate((6, 7)).moved([0, 0, 1], 0.5).points
    Interface(fluid, solid, **settings).save(tmp_path / "mapping")
    loaded = Interface.load(tmp_path / "mapping")
    assert_same_mapping(loaded, Interface(fluid, solid, **settings))
    assert loaded.remesh(fluid=plate((8, 11)).points)
    assert_same_mapping(loaded, Interface(plate((8, 11)).points, solid, **settings))


FLUID, SOLID = nozzle(400), nozzle(250)
STALE = {
    "moved-node": lambda: {"fluid": FLUID.points + 1e-9 * (np.arange(len(FLUID)) == 3)[:, None]},
    "reordered": lambda: {"solid": SOLID.shuffled().points},
    "cells-added": lambda: {"solid": SOLID.mesh()},
    "swapped": lambda: {"fluid": SOLID.points, "solid": FLUID.points},
    "bounded": lambda: {"bounded": True},
    "transform": lambda: {"transform": Transform(shift=[0, 0, 1e-4])},
}


@pytest.mark.parametrize("change", STALE)
def test_a_cache_is_reused_until_it_is_stale(change, tmp_path):
    path, given = tmp_path / "cache", {"fluid": FLUID.points, "solid": SOLID.points}
    assert [Interface.cached(path, **given).builds for _ in range(2)] == [1, 0]
    given |= STALE[change]()
    assert [Interface.cached(path, **given).builds for _ in range(2)] == [1, 0]
    assert_same_mapping(Interface.cached(path, **given), Interface(**given))


def overwritten_in_the_middle(data):
    return data[: len(data) // 2] + b"\x55" * 400 + data[len(data) // 2 + 400 :]


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[:-100], overwritten_in_the_middle, lambda data: data[:3]],
    ids=["empty", "truncated", "overwritten", "stub"],
)
def test_a_damaged_file_is_an_error_by_name_and_rebuilt_as_a_cache(damage, tmp_path):
    path = tmp_path / "blade.mapping"
    fresh = Interface.cached(path, FLUID.points, SOLID.points)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match="blade.mapping"):
        Interface.load(path)
    assert Interface.cached(path, FLUID.points, SOLID.points).builds == 1
    assert_same_mapping(Interface.load(path), fresh)


def test_other_files_are_not_taken_for_mappings(tmp_path):
    np.savez(tmp_path / "mesh.npz", points=FLUID.points)
    with pytest.raises(InputError, match="mesh.npz"):
        Interface.load(tmp_path / "mesh.npz")
    with pytest.raises((InputError, FileNotFoundError), match="absent"):
        Interface.load(tmp_path / "absent")
