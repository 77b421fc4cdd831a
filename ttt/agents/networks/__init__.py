"""Dense networks as agents and as heuristics. Playing needs NumPy alone."""
