"""A program of release 0.1 compiles with today's headers, and gives the lines that it gave."""

from program import check_against_release
from support import SOURCE, Scratch

with Scratch():
    check_against_release(SOURCE / "include")
