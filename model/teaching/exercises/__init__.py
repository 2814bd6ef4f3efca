"""Checking a learner's work: a step taken by hand (`questions`), or their program's output (`code_check`)."""
