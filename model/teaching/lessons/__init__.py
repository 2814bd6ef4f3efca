"""Lessons: data files that set up experiments, say a few words, and check what the learner does."""
