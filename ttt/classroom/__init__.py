"""For coursework: the checks behind `ttt.check`, and the class tournament."""
