"""Checking many pages: each is one of the `tasks`, for the `workers` or else from the `cache`."""
