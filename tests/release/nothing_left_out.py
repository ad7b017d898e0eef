"""The pinned program uses every macro, function and setting that release 0.1 documents."""

import re

from program import CASES, STORED

code = re.sub(r'/\*.*?\*/|"(?:\\.|[^"\\])*"', " ", (STORED / "program.c").read_text(), flags=re.S)
used = set(re.findall(r"\w+", code)) | {key for case in CASES for key in case}
names = set((STORED / "names.txt").read_text().split())
assert names >= {"PARAMLOG", "PARAMLOG_CHECK_NE", "PARAMLOG_VIEW", "paramlog_flush", "output3_level"}
assert names <= used, f"not pinned: {sorted(names - used)}"
print(len(names), "names are pinned")
