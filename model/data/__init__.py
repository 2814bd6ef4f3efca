"""Tables, the files they come from, and the terms a model is built of."""
