"""What a tool is, and the registry through which every call passes."""
