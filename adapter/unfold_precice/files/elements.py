"""Cell shapes and their faces. Faces are in the order that Abaqus and CalculiX number them."""

from typing import NamedTuple


class Shape(NamedTuple):
    """Quadratic cells list a node for each of `edges` after the corners, then for `centres`."""

    dimension: int
    corners: int
    edges: tuple[str, ...] = ()
    faces: tuple[str, ...] = ()
    centres: tuple[str, ...] = ()


def _shape(dimension: int, corners: int, *lists: str) -> Shape:
    return Shape(dimension, corners, *(tuple(entries.split()) for entries in lists))


SHAPES = {
    "vertex": _shape(0, 1),
    "line": _shape(1, 2, "01"),
    "triangle": _shape(2, 3, "01 12 20", "01 12 20"),
    "quad": _shape(2, 4, "01 12 23 30", "01 12 23 30"),
    "polygon": _shape(2, 0),
    "tetra": _shape(3, 4, "01 12 20 03 13 23", "012 031 132 230"),
    "pyramid": _shape(3, 5, "01 12 23 30 04 14 24 34", "0123 041 142 243 340", "0123"),
    "wedge": _shape(3, 6, "01 12 20 34 45 53 03 14 25", "012 354 0341 1452 2530", "0143 1254 0235"),
    "hexahedron": _shape(
        3,
        8,
        "01 12 23 30 45 56 67 74 04 15 26 37",
        "0123 4765 0451 1562 2673 3740",
        "0347 1256 0145 2367 0123 4567",
    ),
}
FACE_SHAPES = {2: "line", 3: "triangle", 4: "quad"}
REVERSED = {
    ("line", 2): (1, 0),
    ("line", 3): (1, 0, 2),
    ("triangle", 3): (0, 2, 1),
    ("triangle", 6): (0, 2, 1, 5, 4, 3),
    ("quad", 4): (0, 3, 2, 1),
    ("quad", 8): (0, 3, 2, 1, 7, 6, 5, 4),
    ("quad", 9): (0, 3, 2, 1, 7, 6, 5, 4, 8),
}


def face_columns(name: str, width: int) -> list[tuple[str, list[int]]]:
    """The shape of each face of a cell with `width` nodes, and where in the cell its nodes are."""
    if name == "polygon":
        return [("line", [corner, (corner + 1) % width]) for corner in range(width)]
    shape = SHAPES[name]
    between = [set(corners) for corners in (*shape.edges, *shape.centres)]
    between = between[: width - shape.corners]
    faces = []
    for face in shape.faces:
        around = [set(pair) for pair in zip(face, face[1:] + face[0], strict=True)]
        spans = [*around, set(face)] if len(face) > 2 else [set(face)]
        extra = [shape.corners + between.index(span) for span in spans if span in between]
        faces.append((FACE_SHAPES[len(face)], [*map(int, face), *extra]))
    return faces
