"""Everything invented: specimen papers, the demo office, the tour and the practice portal."""
