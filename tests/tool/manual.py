"""The man page has each command of the tool, with the options that its --help lists and no others."""

import re
import subprocess

from support import BUILD, SOURCE, skip_part

OPTION = re.compile(r"(?:^|, )(--?[A-Za-z][a-z-]*)")


def help_of(*command):
    return subprocess.run([BUILD / "paramlog", *command, "--help"], capture_output=True, text=True, check=True).stdout


def options_in(heads):
    return {option for head in heads for option in OPTION.findall(head)}


page = re.sub(r"\\f[BIPR]", "", (SOURCE / "man/paramlog.1").read_text()).replace("\\-", "-")
sections = dict(re.findall(r"^\.S[HS] (.*)\n((?:(?!\.S[HS] ).*\n)*)", page, re.MULTILINE))
commands = dict(re.findall(r"^  (\w+)  +(.*)", help_of().split("Examples:")[0], re.MULTILINE))
assert "grep" in commands and set(commands) == {name for name in sections if name.islower()}, commands

for command, summary in commands.items():
    if "not in this build" in summary:
        skip_part(command, "a build that has it")
        continue
    section = sections[command] + (sections["RULES"] if "[rule]..." in sections[command] else "")
    documented = options_in(re.findall(r"^\.TP\n(.*)", section, re.MULTILINE))
    listed = options_in(re.findall(r"^ +(-.*?)  ", help_of(command), re.MULTILINE)) - {"--help"}
    assert listed == documented, f"{command}: only in --help: {listed - documented}; only in man: {documented - listed}"
    assert listed or command == "trace", command
