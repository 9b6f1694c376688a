"""One self-contained page about a tracker on a corpus."""
