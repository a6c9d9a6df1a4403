"""The words of a page, to what they say of its names. `reader` is the way in."""
