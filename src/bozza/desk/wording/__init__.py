"""The desk's words for codes, in a module for each group of pages."""
