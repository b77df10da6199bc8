"""All that makes the shipped weights. Only `sitegen train` imports it."""
