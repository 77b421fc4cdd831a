"""`State`, the three games, and records of games played."""
