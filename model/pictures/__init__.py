"""The numbers behind each plot, so that panels only have to draw."""
