"""Subtitles as people really have them: finding their files, and reading them as plain text."""
