"""A check for each exercise, grouped by topic.

An exercise's `mistakes` are the causes that it can state. Each says what the answer does, and not
how its code looks, since that is all that a check can know. A reference answer takes the key of one
as its `bug`, and then makes that mistake on purpose.
"""
