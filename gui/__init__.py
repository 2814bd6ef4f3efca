"""The window. It draws what the model computed and turns gestures into commands."""
