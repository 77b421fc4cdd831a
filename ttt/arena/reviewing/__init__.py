"""Going over a game, to find who was winning and where each side went wrong."""
