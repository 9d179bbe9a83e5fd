"""What passports and identity cards of every country have in common."""
