"""Dialog state trackers written as short rule files."""
