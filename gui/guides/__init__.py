"""What can stand beside the board to guide the learner: a lesson, or one of the two exercises."""
