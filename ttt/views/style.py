"""The course's one look. Every picture brings its own background, so it suits either theme."""

PAPER, INK, FAINT, RULE = "#fbfaf7", "#22262b", "#666d75", "#cfcbc2"
SQUARE, BLOCKED, LAST, LINE = "#ffffff", "#8d9299", "#fdf0c2", "#ffd54f"
FELT, FELT_RULE, FELT_LAST = "#2e7d52", "#1c5235", "#62ab74"
BLACK_DISC, WHITE_DISC = "#17191c", "#fafafa"

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE = "#0072b2", "#d55e00"
SERIES = BLUE, ORANGE, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#666d75"
HEAT = "#f2a46b", "#f6c39b", "#f9e2cd", "#f1f1ee", "#d3e6f3", "#a6cde8", "#79b4dc"  # worst to best
