"""Reads and writes files: a folder for each kind, and a module for each outside format."""
