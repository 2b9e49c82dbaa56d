"""Views of a solution. All but the figures need only the standard library."""
