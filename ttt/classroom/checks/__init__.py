"""One check for each exercise, by topic."""
