#!/bin/sh
# Agrees on a secret over REST. Needs curl and jq.
set -eu

url=${RINGMILL_URL:-http://127.0.0.1:8080}
engine=${1:-xnet}

# Secrets go through pipes, since other users can see a command's arguments.
kem() {
  reply=$(jq --arg engine "$engine" '{algorithm: "ML-KEM-768", $engine} + .' |
    curl -sS "$url/v1/kem/$1" --data @- --header @/dev/fd/3 3<<END
Authorization: Bearer ${RINGMILL_TOKEN:-}
END
  )
  printf %s "$reply" | jq 'if .error then .error.message + "\n" | halt_error else . end'
}

keys=$(echo '{}' | kem keygen)
sent=$(printf %s "$keys" | jq '{public_key}' | kem encaps)
received=$(printf %s "$keys$sent" | jq -s 'add | {private_key, ciphertext}' | kem decaps)

printf %s "$sent$received" | jq -rs '
  if .[0].shared_secret != .[1].shared_secret then "The secrets differ.\n" | halt_error
  else "The secrets match, in \(map(.report.cycles // 0) | add) cycles." end'
