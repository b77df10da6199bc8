"""The options of a build, and the project file that keeps them."""
