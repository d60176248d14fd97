"""Small meshes, and the files that hold them."""

from itertools import product

import meshio
import numpy as np

from unfold_precice.files import read_mesh
from unfold_precice.files.skin import area_vectors

SPLITS = {
    8: ["01234567"],
    6: ["012456", "023467"],
    4: ["0126", "0236", "0376", "0746", "0456", "0516"],
}
EDGES = {
    8: "01 12 23 30 45 56 67 74 04 15 26 37",
    6: "01 12 20 34 45 53 03 14 25",
    4: "01 12 20 03 13 23",
}
VOLUMES = {"C3D4": 4, "C3D10": 4, "C3D6": 6, "C3D15": 6, "C3D8": 8, "C3D20": 8}
SIZE = np.array([2.0, 1.0, 0.5])


def plate(nx, ny, z=SIZE[2]):
    """Points and quads of the top of the block, with normals along +z."""
    x, y = np.meshgrid(np.linspace(0, SIZE[0], nx), np.linspace(0, SIZE[1], ny), indexing="ij")
    grid = np.arange(nx * ny).reshape(nx, ny)
    quads = np.stack([grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]], axis=-1)
    return np.column_stack([x.ravel(), y.ravel(), np.full(x.size, z)]), quads.reshape(-1, 4)


def block(kind, counts=(6, 4, 2)):
    """Points and cells of a block of one of `VOLUMES`."""
    shape = np.add(counts, 1)
    points = np.array(list(product(*map(range, shape)))) * SIZE / counts
    grid = np.arange(len(points)).reshape(shape)
    low, high = slice(None, -1), slice(1, None)
    ring = [(low, low), (high, low), (high, high), (low, high)]
    hexes = np.column_stack([grid[i, j, k].ravel() for k in (low, high) for i, j in ring])
    corners = VOLUMES[kind]
    cells = np.concatenate([hexes[:, list(map(int, part))] for part in SPLITS[corners]])
    if kind == f"C3D{corners}":
        return points, cells
    ends = np.sort(cells[:, [list(map(int, edge)) for edge in EDGES[corners].split()]], axis=2)
    edges, middles = np.unique(ends.reshape(-1, 2), axis=0, return_inverse=True)
    cells = np.column_stack([cells, len(points) + middles.reshape(len(cells), -1)])
    return np.concatenate([points, points[edges].mean(axis=1)]), cells


def numbers(count):
    """Node numbers that are neither in order nor without gaps."""
    return 7 + 3 * np.random.default_rng(0).permutation(count)


def deck(points, cells, kind):
    """An Abaqus mesh with the node sets TOP and ROOT."""
    ids = numbers(len(points))
    lines = ["*NODE, NSET=NALL"]
    lines += [
        f"{n}, {x:.12e}, {y:.12e}, {z:.12e}" for n, (x, y, z) in zip(ids, points, strict=True)
    ]
    lines += [f"*ELEMENT, TYPE={kind}, ELSET=EALL"]
    for number, nodes in enumerate(ids[cells], 101):
        words = list(map(str, [number, *nodes]))
        lines.append(",\n".join(", ".join(part) for part in (words[:16], words[16:]) if part))
    lines += ["*NSET, NSET=TOP", *map(str, ids[points[:, 2] == SIZE[2]])]
    lines += ["*NSET, NSET=ROOT", *map(str, ids[points[:, 0] == 0])]
    return "\n".join(lines) + "\n"


def pressure(points):
    return 100 + 30 * points[:, 0] - 20 * points[:, 1]


TOTAL = 240.0  # of `pressure` over the plate


def save_fluid(path, nx=23, ny=12, factor=1.0):
    """The plate, with `p`, `T`, `U` and `force` on its nodes and `p_faces` on its faces."""
    points, quads = plate(nx, ny)
    p = factor * pressure(points)
    data = {"p": p, "T": 300 + points[:, 0], "U": points[:, ::-1], "force": np.outer(p, [1, 2, -3])}
    on_faces = {"p_faces": [p[quads].mean(axis=1)]}
    meshio.write(path, meshio.Mesh(points, [("quad", quads)], data, on_faces))
    return path


def save_solid(path):
    points, quads = plate(11, 8)
    order = np.random.default_rng(1).permutation(len(points))
    cells = [("quad", np.argsort(order)[quads])]
    meshio.write(path, meshio.Mesh(points[order], cells, {"motion": 0.01 * points[order]}))
    return path


def saved(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def read_text(path, text, *sets):
    return read_mesh(saved(path, text), sets)


def enclosed(file):
    """The volume, or area, inside the file's faces: positive if they point outwards."""
    points = file.mesh.points
    parts = (area_vectors(points, f.corners) * points[f.corners[:, 0]] for f in file.faces)
    return sum(part.sum() for part in parts) / file.mesh.dimension
