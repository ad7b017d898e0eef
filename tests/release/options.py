"""Each command's help still lists every option that it had in an earlier release."""

import os

from program import RELEASES, options_of
from support import skip_part

NEEDS = {"describe": "libdw", "instrument": "libclang", "run": "libclang"}

stored = {}
for release in RELEASES:
    for line in release.text("options.txt").splitlines():
        command, option = line.split(" ", 1)
        stored.setdefault(command, set()).add(option)
assert stored.keys() >= {"show", "diff", *NEEDS}
for command, wanted in stored.items():
    if command in NEEDS and os.environ[f"with_{NEEDS[command]}"] != "yes":
        skip_part(command, NEEDS[command])
        continue
    today = options_of(command)
    today += [option.split()[-1] for option in today]  # a long option may gain a short one
    assert wanted <= set(today), f"{command} lost {sorted(wanted - set(today))}"
