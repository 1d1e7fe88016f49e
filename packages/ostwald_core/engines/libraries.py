"""Versions of installed libraries, which go into the key of every task."""

from functools import cache
from importlib import metadata

# Looking one up reads files, and takes as long as a small molecule's gradient.
version = cache(metadata.version)
