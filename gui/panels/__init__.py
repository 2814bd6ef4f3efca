"""One file or folder for each panel. `model/panels.py` lists them."""
