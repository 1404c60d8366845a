"""Web pages and a JSON API over an index. This package speaks HTTP, and the library does the work."""
