"""Numbers turned into what a teacher would write or say."""
