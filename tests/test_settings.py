import json
from dataclasses import asdict

import numpy as np
import pytest

from unfold_precice import InputError
from unfold_precice.settings import Settings


def test_numpy_numbers_become_plain_ones():
    settings = Settings(
        unfolding="ltsa",
        neighbours=np.int32(9),
        landmark_share=np.float32(0.5),
        cutting_plane=(np.zeros(3), [0, 1, 0]),
    )
    assert settings.cutting_plane == (0, 0, 0, 0, 1, 0)
    assert Settings(**json.loads(json.dumps(asdict(settings)))) == settings


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"unfolding": "umap"}, "Choose one of: atlas, isomap"),
        ({"interpolation": "cubic"}, "quadratic-least-squares"),
        ({"neighbours": 2}, "from 4 to 64"),
        ({"neighbours": 8.5}, "whole number"),
        ({"fit_nodes": 5}, "from 6 to 64"),
        ({"fit_nodes": 10**9}, "from 6 to 64"),
        ({"landmark_share": 0}, "above 0"),
        ({"landmark_share": 5}, "1 % is 0.01"),
        ({"landmark_share": float("nan")}, "above 0"),
        ({"cutting_plane": (1, 2, 3)}, "six finite numbers"),
        ({"cutting_plane": (1, 2, 3, 0, 0, 0)}, "not zero"),
        ({"cutting_plane": (np.inf, 0, 0, 1)}, "finite"),
        ({"cutting_plane": "y=0"}, "real numbers"),
        ({"cutting_plane": (0, 0, 0, 1), "unfolding": "atlas"}, "needs no cutting plane"),
        ({"bounded": "yes"}, "True or False"),
        ({"transform": 1000}, "Transform"),
    ],
)
def test_bad_values_are_refused(wrong, message):
    with pytest.raises(InputError, match=message):
        Settings(**{"unfolding": "ltsa", **wrong})
