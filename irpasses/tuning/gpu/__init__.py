"""The rewrites that only GPUs gain from."""
