"""Invented Italian papers, for the demo and the tests."""
