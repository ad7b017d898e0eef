"""Each command's help still lists every option that it had in release 0.1."""

import os

from program import COMMANDS, STORED, options_of
from support import skip_part

stored = [line.split(" ", 1) for line in (STORED / "options.txt").read_text().splitlines()]
for command in COMMANDS:
    if command == "describe" and os.environ["with_libdw"] != "yes":
        skip_part("describe", "libdw")
        continue
    today = options_of(command)
    today += [option.split()[-1] for option in today]  # a long option may gain a short one
    wanted = {option for name, option in stored if name == command}
    assert wanted and wanted <= set(today), f"{command} lost {sorted(wanted - set(today))}"
