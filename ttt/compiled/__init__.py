"""Compiled forms of the algorithms in `ttt.core`, each written once for all the built-in games.

The one way in is `ttt.agents.backend.backend`. docs/architecture.md says how to write a kernel.
"""
