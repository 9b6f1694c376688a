"""Text, JSON and YAML, whatever they hold."""
