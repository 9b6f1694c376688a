"""The default model, which gives a probability to every value."""
