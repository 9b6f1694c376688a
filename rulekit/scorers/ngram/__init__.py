"""A scorer that reads the whole n-best list at once, with the acts of both speakers."""
