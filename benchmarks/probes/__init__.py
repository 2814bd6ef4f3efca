"""The measurements themselves. Each runs in a fresh process, and returns its figures by name."""
