"""From the steps of a page, as they were read, to a verdict on each."""
