"""A program that was compiled with the headers of release 0.1 logs the same with today's library."""

from program import check_against_release, old_headers
from support import Scratch

with Scratch():
    check_against_release(old_headers())
