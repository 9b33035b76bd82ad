#!/bin/sh
# Installs with apt whatever the build needs and this machine lacks. Without apt, names it.
set -eu

python=${PYTHON:-python3}
apt_packages=
brew_packages=

missing() {
  apt_packages="$apt_packages $1"
  brew_packages="$brew_packages${2:+ $2}"
}

has() { command -v "$1" >/dev/null; }

has_libcrypto_headers() {
  echo '#include <openssl/bn.h>' | "${CXX:-c++}" -E -x c++ - >/dev/null 2>&1 ||
    { has brew && brew list openssl@3 >/dev/null 2>&1; }
}

has_python_headers() {
  include=$("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))' 2>/dev/null) &&
    [ -f "$include/Python.h" ]
}

has "${CXX:-c++}" || missing g++ gcc
"$python" -c 'import ensurepip' 2>/dev/null || missing python3-venv python
has_python_headers || missing python3-dev
has_libcrypto_headers || missing libssl-dev openssl@3
[ "${RTL:-1}" = 0 ] || has verilator || missing verilator verilator
[ "${CCACHE:-0}" = 0 ] || has ccache || missing ccache ccache
[ "${VALGRIND:-0}" = 0 ] || has valgrind || missing valgrind valgrind
[ "${POSTGRESQL:-0}" = 0 ] || has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 ||
  missing postgresql postgresql
[ "${POSTGRESQL:-0}" = 0 ] || has pgbouncer || [ -x /usr/sbin/pgbouncer ] ||
  missing pgbouncer pgbouncer
if [ "${TIMING:-0}" != 0 ]; then
  has sta || missing opensta
  [ -d /usr/share/qflow/tech/osu018 ] || missing qflow-tech-osu018
fi
if [ "${DEPLOY:-0}" != 0 ]; then
  has prometheus || missing prometheus prometheus
  has haproxy || [ -x /usr/sbin/haproxy ] || missing haproxy haproxy
  has curl || missing curl curl
  has jq || missing jq jq
fi

if [ -n "$apt_packages" ]; then
  if ! has apt-get; then
    echo "Ringmill needs more system packages, and there is no apt here to install them." >&2
    echo "  Debian's names:  ${apt_packages# }" >&2
    echo "  With Homebrew:   brew install${brew_packages:- python}" >&2
    echo "Install them and run make again. RTL=0 builds without Verilator." >&2
    exit 1
  fi
  echo "Installing missing system packages with apt:$apt_packages"
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  # shellcheck disable=SC2086 # one word for each package
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    $apt_packages >/dev/null
fi

"$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' || {
  echo "Ringmill needs Python 3.11 or later. Name one: make PYTHON=python3.11" >&2
  exit 1
}
