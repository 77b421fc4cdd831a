"""A class's tournament: students' files in, and standings out."""
