"""Turns the schema into source for the runtime and its packages."""
