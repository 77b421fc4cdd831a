"""Experiments: games in bulk, matches, tournaments and audits."""
