"""The public agents. Each checks its arguments, then runs `ttt.core`'s algorithm or its twin."""
