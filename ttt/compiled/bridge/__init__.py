"""The only code that imports Numba or LLVM. Much of it uses internals that a release may change.

So `pyproject.toml` caps Numba at the newest version that has been tested, and to raise the cap is
to check this folder. Numba's objects have no static types, which is why `Any` is common here.
"""
