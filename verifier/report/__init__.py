"""Showing results: to a terminal, and as JSON, JUnit, Markdown and HTML."""
