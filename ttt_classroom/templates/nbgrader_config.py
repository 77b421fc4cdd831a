"""nbgrader's settings. `ttt course` copies this file into a course folder. Add your own below."""

from ttt_classroom.grading.settings import configure

c = get_config()  # noqa: F821
configure(c, __file__)
