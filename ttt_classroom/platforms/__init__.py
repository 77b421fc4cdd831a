"""The files of Moodle, Canvas and Blackboard: a download of a class's work, and a gradebook."""
