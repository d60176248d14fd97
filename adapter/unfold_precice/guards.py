"""What `Interface` refuses, and what it says then."""

from warnings import warn

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Indices, as_floats, require_finite
from .errors import InputError, UncoveredError, require_choice
from .mesh import Mesh
from .operators.transfer import Transfer
from .settings import FACES, OTHER
from .surface.coverage import vector_text
from .vectors import lengths, products


def require_one_dimension(meshes: dict[str, Mesh]) -> None:
    fluid, solid = meshes["fluid"].dimension, meshes["solid"].dimension
    if fluid != solid:
        raise InputError(
            f"The fluid mesh is {fluid}D and the solid mesh {solid}D. Give both the same number "
            "of coordinates."
        )


def checked_values(given: ArrayLike, side: str, meshes: dict[str, Mesh]) -> Floats:
    values, count = as_floats(f"The {side} values", given), len(meshes[side].points)
    if values.ndim not in (1, 2) or len(values) != count or not values.size:
        is_other = values.shape[:1] == (len(meshes[OTHER[side]].points),) != (count,)
        raise InputError(
            f"The {side} mesh has {count} nodes, so its values need shape ({count},) or "
            f"({count}, components), not {values.shape}."
            + f" That fits the {OTHER[side]} mesh: is the direction right?"
            * is_other
        )
    require_finite(f"The {side} values", values)
    return values


def is_rigid(rigid: bool | None, is_vector: bool, to: str, constraint: str) -> bool:
    if rigid is None:
        return is_vector and constraint == ("consistent" if to == "fluid" else "conservative")
    if rigid and not is_vector:
        raise InputError("Forces and motion need one component for each coordinate of the mesh.")
    if rigid and constraint == "scaled-consistent":
        raise InputError("Forces and motion cannot be scaled. Map them conservative or consistent.")
    return bool(rigid)


def check_options(
    constraint: str, is_rigid: bool, face: str | None, has_about: bool, large_rotations: bool
) -> None:
    if face is not None:
        require_choice("face", face, FACES)
        if constraint == "conservative" or is_rigid:
            raise InputError("Forces on a shell always add up: `face` is for values like pressure.")
    if has_about and not (is_rigid and constraint == "conservative"):
        raise InputError("`about` is for force vectors under the conservative constraint.")
    if large_rotations and not (is_rigid and constraint == "consistent"):
        raise InputError("`large_rotations` is for displacements under the consistent constraint.")


def uncovered(side: str, mesh: Mesh, nodes: Indices, constraint: str) -> UncoveredError:
    points = mesh.points[nodes]
    trouble = (
        "their loads have nowhere to go" if constraint == "conservative" else "they get no value"
    )
    return UncoveredError(
        f"The {OTHER[side]} mesh does not cover {len(nodes)} of the {len(mesh.points)} {side} "
        f"nodes, so {trouble}. They lie between {vector_text(points.min(axis=0))} and "
        f"{vector_text(points.max(axis=0))}; the first is node {nodes[0]}. Leave them out of the "
        'mesh, or state a rule for uncovered nodes: "nearest" or "zero".'
    )


def require_one_sheet(doubles: Indices, values: Floats, mesh: Mesh) -> None:
    if not len(doubles):
        return
    differ = (
        np.abs(values[doubles[:, 0]] - values[doubles[:, 1]]) > 1e-6 * np.abs(values).max(axis=0)
    ).any(axis=1)
    if differ.any():
        first, second = doubles[differ.argmax()]
        raise InputError(
            f"{differ.sum()} pairs of coincident fluid nodes carry different values, first nodes "
            f"{first} and {second} at {vector_text(mesh.points[first])}. They look like the two "
            "faces of a baffle, but nothing says which is which. Supply oriented cells or side "
            "labels, Mesh(points, cells, sides), or map forces conservatively."
        )


def check_free_axes(transfer: Transfer, forces: Floats | None) -> None:
    """Nodes on one line neither show a twist about it, nor carry a torque."""
    arms = transfer.arms
    if arms is None or transfer.dimension == 2 or not len(free := arms.free[0]):
        return
    axes = arms.free[1]
    trouble = (
        f"The nodes that carry {len(free)} others lie on one line, along {vector_text(axes[0])}"
    )
    remedy = "Add nodes off that line, such as the ends of rigid ribs."
    if forces is None:
        warn(f"{trouble}, so a twist about it is not mapped. {remedy}", stacklevel=4)
        return
    levers, forces = arms.levers[free], forces[transfer.node_of_row(arms.rows[free])]
    torque = products(np.cross(levers, forces), axes) @ axes
    if np.linalg.norm(torque) > 1e-10 * lengths(levers) @ lengths(forces):
        raise InputError(
            f"{trouble}, so they cannot carry the forces' torque about it, {vector_text(torque)}. "
            f"{remedy} To keep the total force alone, turn `rigid` off."
        )
