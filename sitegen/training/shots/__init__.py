"""All that makes the shot detector's weights. `python -m sitegen.training.shots` runs it."""
