"""A point editor in the browser."""
