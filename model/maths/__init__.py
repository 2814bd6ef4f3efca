"""The textbook, as code: objectives, optimisers, descent, exact answers and metrics."""
