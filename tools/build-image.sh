#!/bin/sh
# Builds deploy/Dockerfile with no Docker engine and no registry, on a base from debootstrap.
# Everything, the image `ringmill` included, stays in the folder given. Needs root and Debian.
set -eu

if [ "$(id -u)" != 0 ]; then
  echo "debootstrap needs root. With Docker: docker build --file deploy/Dockerfile ." >&2
  exit 1
fi
if ! command -v buildah >/dev/null || ! command -v debootstrap >/dev/null; then
  echo "Installing buildah and debootstrap with apt."
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -qq buildah debootstrap >/dev/null
fi

mkdir -p "$1"
work=$(realpath "$1")
host=$(mktemp -d)
trap 'rm -rf "$host"' EXIT

# vfs and chroot also work where this machine is itself a container.
export BUILDAH_ISOLATION=chroot
buildah() {
  command buildah --root "$work/storage" --runroot "$work/run" --storage-driver vfs "$@"
}

if ! buildah inspect --type image localhost/base >/dev/null 2>&1; then
  # shellcheck disable=SC2016 # apt expands it
  mirror=${DEBIAN_MIRROR:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | head -1)}
  debootstrap --variant=minbase bookworm "$host/base" ${mirror:+"$mirror"}
  rm "$host"/base/var/cache/apt/archives/*.deb
  container=$(buildah from scratch)
  buildah add --quiet "$container" "$host/base" /
  buildah config --env PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "$container"
  buildah commit --quiet --rm --format docker "$container" localhost/base
fi

# The build reaches packages as this machine does. Its settings are mounted, so no layer has them.
pip_setting() { pip config get "global.$1" 2>/dev/null || true; }
index=${PIP_INDEX_URL:-$(pip_setting index-url)}
authorities=${PIP_CERT:-$(pip_setting cert)}
cp "${authorities:-/etc/ssl/certs/ca-certificates.crt}" "$host/authorities.pem"
printf '[global]\ncert = /run/authorities.pem\n%s\n' "${index:+index-url = $index}" >"$host/pip.conf"
apt-config dump | sed -En '/^Acquire::(Check-|https?::)/p' >"$host/apt.conf"

# Only Docker's format has a health check.
buildah build --format docker --pull-never --no-cache --force-rm --build-arg BASE=localhost/base \
  --volume "$host/authorities.pem:/run/authorities.pem:ro" \
  --volume "$host/pip.conf:/etc/pip.conf:ro" \
  --volume "$host/apt.conf:/etc/apt/apt.conf.d/99host:ro" \
  --file deploy/Dockerfile --tag localhost/ringmill .
buildah rmi --prune >/dev/null
