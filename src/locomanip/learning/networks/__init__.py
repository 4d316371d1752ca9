"""Actors and critics, and the ways between them and policy files."""
