// A theme puts its own script in a file of this name. It runs after all the others.
