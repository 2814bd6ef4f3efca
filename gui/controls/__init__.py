"""Small widgets and drawing tools that several panels share."""
