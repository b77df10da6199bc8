"""`sitegen edit`: a project reviewed and corrected in a browser, and saved to its sheets."""
