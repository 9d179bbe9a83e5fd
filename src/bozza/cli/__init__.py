"""The commands: they parse arguments, call a use case and print its result."""
