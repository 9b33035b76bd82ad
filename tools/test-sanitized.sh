#!/bin/sh
# Builds the native code a second time, with sanitizers, and runs the engines' tests on that build.
# The code that Verilator generates is linked in unchecked. Needs Linux and GCC.
set -eu

sanitizers="-fsanitize=address,undefined -fno-sanitize-recover=all"
site=$PWD/build/sanitized/site
python=$PWD/.venv/bin/python

rm -rf "$site"
RINGMILL_HARNESS_FLAGS=$sanitizers "$python" -m pip install --quiet --no-deps --no-build-isolation \
  --config-settings=build-dir=build/sanitized/native \
  --config-settings=install.strip=false \
  --config-settings=cmake.define.CMAKE_CXX_FLAGS_RELEASE="-Og -g1 -D_GLIBCXX_ASSERTIONS $sanitizers" \
  --config-settings=cmake.define.RINGMILL_TYPE_STUB=OFF \
  --target "$site" .

# Python itself is not instrumented, so the run-time must be loaded first, and C++'s with it for
# exceptions. Python does not free everything at exit. -S hides the ordinary installation.
packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
LD_PRELOAD="$("${CXX:-c++}" -print-file-name=libasan.so) $("${CXX:-c++}" -print-file-name=libstdc++.so)" \
  ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc PYTHONPATH="$site:$packages" \
  exec "$python" -S -m pytest --capture=sys -m 'not slow and not builds' \
  --dist load --tx "$(nproc)*popen//python='$python' -S" tests/accel "$@"
