"""What leaves the app: saved experiments, tables and scripts."""
