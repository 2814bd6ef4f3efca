"""One file or folder for each panel. `gui/panel_table.py` lists them."""
