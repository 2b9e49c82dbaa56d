"""Published worked examples: the figures they print, the exact ones, and why the two differ."""
