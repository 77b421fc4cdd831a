"""How an answer is tried, and how a wrong one is explained. The exercises are in `checks`."""
