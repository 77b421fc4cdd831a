"""Agents: functions from a state to a move."""
