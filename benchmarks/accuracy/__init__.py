"""Our default mapping beside each of preCICE's, on the same nodes and values."""
