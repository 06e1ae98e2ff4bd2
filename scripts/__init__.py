"""Tools for maintainers. They are not part of the distribution."""
