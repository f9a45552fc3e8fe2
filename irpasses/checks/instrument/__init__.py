"""Makes a kernel check itself while it runs on the native back end, one group after another."""
