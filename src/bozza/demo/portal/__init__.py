"""A make-believe tax portal on loopback, as awkward as the real one, for rehearsals and tests."""
