"""A package, so that the browsers and Playwright's event loop end with its last test."""
