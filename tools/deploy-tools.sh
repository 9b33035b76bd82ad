#!/bin/sh
# Installs from conda-forge, into the folder given, the deployment tools that this machine lacks.
# Debian has few of them in a version that will do.
set -eu

prefix=$1
packages=

has() { command -v "$1" >/dev/null; }

has age && age-keygen -pq >/dev/null 2>&1 || packages="$packages age" # 1.3 or later
has docker-compose || packages="$packages docker-compose"
has grpcurl || packages="$packages grpcurl"
has helm || packages="$packages kubernetes-helm"
has kube-apiserver && has kubectl || packages="$packages kubernetes-server kubernetes-client"
has etcd || packages="$packages etcd"
has k6 || packages="$packages k6"
has javac && has mvn || packages="$packages maven openjdk"
has protoc || packages="$packages libprotobuf=7.35"
node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null && has npm ||
  packages="$packages nodejs=22"
go list crypto/hpke >/dev/null 2>&1 || packages="$packages go-nocgo" # Go 1.26 or later
[ -n "$packages" ] || exit 0

if ! has micromamba; then
  echo "These tests need more tools, and there is no micromamba here to install them." >&2
  echo "  conda-forge's names:$packages" >&2
  echo "Install them, or micromamba, and run make again." >&2
  exit 1
fi
echo "Installing from conda-forge into $prefix:$packages"
action=create
[ ! -d "$prefix/conda-meta" ] || action=install
# shellcheck disable=SC2086 # one word for each package
micromamba $action --quiet --yes --prefix "$prefix" --channel conda-forge $packages
