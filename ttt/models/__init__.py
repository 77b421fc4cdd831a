"""Trained weights. `ttt train NAME` rebuilds each."""
