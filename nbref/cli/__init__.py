"""The commands. Each parses, calls and prints, and imports heavy libraries only when it runs."""
