"""Text and files: moves, boards, records of games, and saved networks. None knows any rules."""
