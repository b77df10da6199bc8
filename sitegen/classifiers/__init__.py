"""The junk network and the scene forest, and their weights."""
