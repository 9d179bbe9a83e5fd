"""The use cases, and the one place where the parts and the countries are put together."""
