"""A build: plan it, hold back what is in doubt, and publish the rest."""
