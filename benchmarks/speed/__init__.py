"""The time and memory of our default mapping, beside preCICE's."""
