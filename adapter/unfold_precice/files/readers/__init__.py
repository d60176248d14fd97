"""One reader for each family of formats. Each turns a path into a `Model`."""
