"""Everything Descent Lab knows and computes. No widgets live here."""

VERSION = "0.1.0"
