"""The junk network, the scene forest and the model of appearance, and their weights."""
