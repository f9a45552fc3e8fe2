"""Which code is group code and which is item code, and where group variables live."""
