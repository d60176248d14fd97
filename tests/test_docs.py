"""Runs the `python` and `sh` blocks of the manual. A block opened with `sh no-run` is left out."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from tutorials.models import blade_core
from tutorials.models.blade import DYNAMIC_PRESSURE, PANELS, Blade
from tutorials.models.panel_method import panel_forces, pressure_coefficient

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/**/*.md")])
ALL_PAGES = sorted({*PAGES, *ROOT.glob("*.md"), *ROOT.glob("tutorials/*/README.md")})


def examples(page):
    blocks = re.findall(r"^( *)```([^\n]*)\n(.*?)^\1```$", page.read_text(), re.M | re.S)
    return [
        (language, re.sub(f"(?m)^{indent}", "", code))
        for indent, language, code in blocks
        if language in ("python", "sh")
    ]


def page_name(page):
    return str(page.relative_to(ROOT))


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    """The files that examples may name. Those in arrays.npz are their variables."""
    folder = tmp_path_factory.mktemp("samples")
    fluid, solid = Blade().surface(*PANELS), Blade().surface(17, 15)
    on_panels = DYNAMIC_PRESSURE * pressure_coefficient(fluid.grid)
    loads = {
        "pressure": fluid.average(on_panels),
        "force": fluid.share(panel_forces(fluid.grid, on_panels)),
    }
    displacement = np.outer(solid.points[:, 1] ** 2, (0, 0, 0.03))
    fluid.save(folder / "fluid.vtu", **loads)
    solid.save(folder / "solid.vtu", displacement=displacement)
    blade_core.write_mesh(folder / "solid.inp", blade_core.body())
    shutil.copy(ROOT / "tutorials/flexible-blade/precice-config.xml", folder)
    meshes = {"fluid": fluid.points, "solid": solid.points}
    cells = {"fluid_cells": fluid.quads, "solid_cells": solid.quads}
    np.savez(folder / "arrays.npz", displacement=displacement, **meshes, **cells, **loads)
    return folder


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=page_name)
def test_the_examples_run(page, samples, tmp_path):
    script = ["globals().update(__import__('numpy').load('arrays.npz'))"]
    for language, code in examples(page):
        shell = f"__import__('subprocess').run(['bash', '-exc', {code!r}], check=True)"
        script.append(code if language == "python" else shell)
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    (tmp_path / "examples.py").write_text("\n".join(script))
    subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, check=True, timeout=600)


@pytest.mark.parametrize("page", ALL_PAGES, ids=page_name)
def test_the_links_lead_to_files(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text())
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
