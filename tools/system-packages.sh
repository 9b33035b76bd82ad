#!/bin/sh
# Installs with apt whatever the build needs and this machine lacks. Without apt, names it.
# It installs nothing if a tool that is here, or the one that apt would bring, is too old.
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

# The version of a package that apt would install, if it knows of one.
candidate() {
  apt-cache policy "$1" 2>/dev/null | sed -n 's/^ *Candidate: \([0-9]*:\)\{0,1\}\([0-9][0-9.]*\).*/\2/p'
}

# A macro's value, after the headers that follow its name.
macro() {
  name=$1
  shift
  { for header; do echo "#include <$header>"; done && echo "$name"; } |
    "${CXX:-c++}" -E -P -x c++ - 2>/dev/null | tail -n 1 | sed -n '/^[0-9]/p'
}

too_old=
# require WHAT FOUND LEAST CURE. An unknown version passes.
require() {
  [ -z "$2" ] || [ "$(printf '%s\n' "$2" "$3" | sort -V | head -n 1)" = "$3" ] ||
    too_old="$too_old
  $1 $3 or later, and this machine has $2. $4"
}

check_versions() {
  version=$("$python" -c 'import platform; print(platform.python_version())' 2>/dev/null) ||
    version=$(candidate python3)
  require Python "$version" 3.11 "Install a newer one, and name it: make PYTHON=python3.11"

  if [ -n "$(macro __apple_build_version__)" ]; then
    require "Apple's Clang" "$(macro __clang_major__)" 16 "Update Xcode's command line tools."
  elif [ -n "$(macro __clang_major__)" ]; then
    require Clang "$(macro __clang_major__)" 16 "Install clang-16, and name it: make CXX=clang++-16"
  else
    has "${CXX:-c++}" && version=$(macro __GNUC__) || version=$(candidate g++)
    require GCC "$version" 12 "Install g++-12, and name it: make CXX=g++-12"
  fi

  version=$(candidate libssl-dev)
  ! has_libcrypto_headers || version=$(macro OPENSSL_VERSION_NUMBER openssl/opensslv.h | sed 's/^0x1.*/1/;t;d')
  require OpenSSL "$version" 3 "Install its version 3 with the headers, or use a newer system."

  if [ "${RTL:-1}" != 0 ]; then
    has verilator && version=$(verilator --version | cut -d' ' -f2) || version=$(candidate verilator)
    require Verilator "$version" 5.006 \
      "Get a newer one from conda-forge or Homebrew, or build without the cores: make RTL=0"
  fi

  [ -z "$too_old" ] || {
    echo "Nothing was installed, because Ringmill needs:$too_old" >&2
    exit 1
  }
}

check_versions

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
if [ "${BROWSER_TESTS:-0}" != 0 ]; then
  has chromium || missing chromium chromium
fi
if [ "${PORTABILITY:-0}" != 0 ]; then
  has clang++-16 || missing clang-16
  [ -d /usr/lib/llvm-16/include/c++ ] || missing "libc++-16-dev libc++abi-16-dev"
  has aarch64-linux-gnu-g++ || missing g++-aarch64-linux-gnu
  has qemu-aarch64 || missing qemu-user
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
  check_versions # Only now may apt know what it would bring.
  # shellcheck disable=SC2086 # one word for each package
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends \
    $apt_packages >/dev/null
fi
