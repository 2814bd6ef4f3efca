"""Everything Descent Lab knows and computes. No widgets live here."""
