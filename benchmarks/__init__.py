"""Times the app beside the textbook's loop and Orange. Run it with scripts/benchmark."""
