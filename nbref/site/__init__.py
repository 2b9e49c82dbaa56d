"""From examples to pages to the built site: what `nbref reproduce` does."""
