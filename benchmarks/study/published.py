"""What the paper's text reports. It gives no figure for the entries that are missing."""

LARGEST_RELATIVE = {
    "blade": {
        "nearest-neighbour": "14.97 %",
        "projection": "fails at 3 nodes",
        "rbf": "3.97 %",
        "isomap": "2.31-3.93 %",
        "landmark-isomap": "2.31 %",
        "lle": "3.93 %",
        "hlle": "2.31 %",
        "ltsa": "2.31-3.93 %",
    },
    "nozzle": {
        "nearest-neighbour": "5.16 %",
        "rbf": "3.11 %",
        **dict.fromkeys(("isomap", "lle", "hlle", "ltsa"), "2.14-3.11 %"),
        "landmark-isomap": "2.14 %",
    },
}
TIMES = {
    "blade": {
        "isomap": "8.09 h",
        "landmark-isomap": "89.47 min",
        **dict.fromkeys(("lle", "hlle", "ltsa"), "25-36 s"),
    },
    "nozzle": {},
}
