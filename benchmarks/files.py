"""Reading and writing beside the set-up, and the report's size: `python -m benchmarks.files`."""

from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from timeit import repeat

import meshio
import numpy as np
import pyvista

from unfold_precice import Interface
from unfold_precice.files import read_mesh
from unfold_precice.files.results import Result
from unfold_precice.files.writing import write_results
from unfold_precice.report import Sample as Shown
from unfold_precice.report import write_report

from .geometry import Sample
from .measuring import print_table
from .speed.cases import pair

FORMATS = {suffix: f"`{suffix}`" for suffix in (".vtu", ".vtp", ".vtk", ".stl")}
FORMATS |= {".msh": "Gmsh", ".dat": "Tecplot", ".csv": "`.csv`", ".inp": "`.inp`", ".bdf": "`.bdf`"}
WRITTEN = (".vtu", ".csv", ".inp", ".bdf")


def set_up(fluid: Sample, solid: Sample) -> None:
    """Up to the first mapped values in both directions, as in the speed benchmark."""
    interface = Interface(fluid.mesh(), solid.mesh())
    interface.to_solid(fluid.pressure)
    interface.to_fluid(solid.points)


def seconds(job: Callable[..., object], *arguments: object) -> str:
    return f"{min(repeat(lambda: job(*arguments), number=1, repeat=2)):.2f}"


def save(path: Path, sample: Sample) -> None:
    mesh = meshio.Mesh(sample.points, [("quad", *sample.cells)], {"p": sample.pressure})
    if path.suffix == ".csv":
        columns = np.column_stack([sample.points, sample.pressure])
        np.savetxt(path, columns, delimiter=",", header="x,y,z,p")
    elif path.suffix in (".vtp", ".stl"):
        pyvista.from_meshio(mesh).extract_surface(algorithm="geometry").triangulate().save(path)
    elif path.suffix == ".bdf":
        meshio.write(path, meshio.Mesh(sample.points.round(9), mesh.cells))
    elif path.suffix == ".inp":
        meshio.write(path, mesh)
        path.write_text(path.read_text().replace("CAX4P", "S4"))
    else:
        meshio.write(path, mesh, "gmsh" if path.suffix == ".msh" else None)


def times(folder: Path) -> Iterator[list[str]]:
    case = pair("blade", "200k", "shuffled")
    reading = []
    for suffix in FORMATS:
        paths = [folder / f"{side}{suffix}" for side in ("fluid", "solid")]
        for path, sample in zip(paths, (case.fluid, case.solid), strict=True):
            save(path, sample)
        reading.append(seconds(lambda *files: [*map(read_mesh, files)], *paths))
    yield ["Read both meshes", *reading]
    solid = read_mesh(folder / "solid.inp")
    forces = [Result("force", solid.mesh.points, "forces")]
    writing = {s: seconds(write_results, folder / f"out{s}", solid, forces, 1) for s in WRITTEN}
    yield ["Write forces", *(writing.get(suffix, "") for suffix in FORMATS)]
    print(f"\nThe set-up took {seconds(set_up, case.fluid, case.solid)} s.")


def sizes(folder: Path) -> Iterator[tuple[str, str, str]]:
    for size in ("20k", "1M"):
        case, page = pair("blade", size, "shuffled"), folder / "report.html"
        interface = Interface(case.fluid.mesh(), case.solid.mesh())
        taken = seconds(write_report, page, interface, [Shown("p", case.fluid.pressure)])
        yield size, f"{page.stat().st_size / 1e6:.1f}", taken


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        print_table("Seconds for 200k nodes in all", ["", *FORMATS.values()], times(Path(name)))
        print_table("The report, with one field", ["Nodes", "MB", "Seconds"], sizes(Path(name)))
