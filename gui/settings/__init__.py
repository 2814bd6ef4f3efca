"""The column of settings on the left: one file for each section."""
