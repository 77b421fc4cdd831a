"""What nbgrader needs, to mark work as it is really handed in. Only `course` runs without it."""
