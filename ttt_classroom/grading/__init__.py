"""Marking a class. docs/architecture.md gives the six rules, and the file that keeps each."""
