"""Experiments: many games, fair matches and tournaments, and audits against perfect play."""
