"""The immutable things that every other layer passes around."""
