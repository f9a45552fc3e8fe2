"""Facts about IR. Nothing here changes a module."""
