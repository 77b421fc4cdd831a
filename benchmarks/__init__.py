"""Measurements behind the figures in the docs. None of this is part of the library."""
