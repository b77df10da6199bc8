"""The masters: finding them, and telling which is which."""
