"""Checking a user's pages. `files` takes each page one way, through these stages:

1. `sources/`: a file of any format to `blocks`. A new format is a file there.
2. `reading/`: blocks to steps, each with its role and, through `readers/latex`, its terms.
3. `judging/`: what was read to `findings`, which make a `report`.

`running/` shares the pages out among the cores, and keeps what was found on each.
"""
