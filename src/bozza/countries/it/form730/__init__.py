"""The Modello 730: its cells, and the rules that turn them into a result."""
