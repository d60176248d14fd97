"""One writer for each format that results are saved in."""
