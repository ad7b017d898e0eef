"""The pinned programs, up to each release, use every macro, function and setting that it documents."""

import re

from program import RELEASES

used, pinned = set(), set()
for release in RELEASES:
    code = re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\])*"', " ", release.text("program.c"), flags=re.DOTALL)
    used |= set(re.findall(r"\w+", code)) | {key for case in release.cases for key in case}
    names = set(release.text("names.txt").split())
    assert names >= {"PARAMLOG", "PARAMLOG_CHECK_NE", "PARAMLOG_VIEW", "paramlog_flush", "output3_level"}
    assert names > pinned, f"{release.name} lacks {sorted(pinned - names)}"
    assert names <= used, f"not pinned for {release.name}: {sorted(names - used)}"
    pinned = names
print(len(pinned), "names are pinned")
