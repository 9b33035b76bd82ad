"""Runs a build, and shows only Ninja's steps. If the build fails, all of its output follows."""

import re
import subprocess
import sys
import time

STEP = re.compile(r"\s*(\[\d+/\d+\]) (?:Building CXX object \S*?CMakeFiles/)?(.*)")
# A terminal's line is rewritten at each step. A log gets a new one this often.
LOG_SECONDS = 10


def main(command: list[str]) -> int:
    lines = []
    start = shown = time.monotonic()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace"
    ) as build:
        for line in build.stdout or ():
            lines.append(line)
            if step := STEP.match(line):
                now = time.monotonic()
                progress = f"{now - start:4.0f} s {step[1]} {step[2]}"[:79]
                if sys.stdout.isatty():
                    print(f"\r{progress:79}", end="", flush=True)
                elif now - shown >= LOG_SECONDS:
                    shown = now
                    print(progress, flush=True)
    if sys.stdout.isatty():
        print()
    if build.returncode:
        sys.stderr.writelines(lines)
    return build.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
