#!/bin/sh
# Exponentiates over gRPC. The server's reflection stands in for .proto files. Needs grpcurl and jq.
set -eu

target=${RINGMILL_TARGET:-127.0.0.1:50051}
export RINGMILL_TOKEN="${RINGMILL_TOKEN:-}" # grpcurl reads it, so that it is in no argument.

# grpcurl takes bytes as base64, and big integers are big-endian bytes: 4, 13 and 497.
request='{"base": "BA==", "exponent": "DQ==", "modulus": "AfE="}'

reply=$(echo "$request" | jq --arg engine "${1:-mont-scalable}" '.engine = $engine' |
  grpcurl -plaintext -expand-headers -H 'authorization: Bearer ${RINGMILL_TOKEN}' -d @ \
    "$target" ringmill.v1.ArithmeticService/ModExp)

result=$(echo "$reply" | jq -r .result | base64 --decode | od -An -tx1 | tr -d ' \n')
echo "4^13 mod 497 = $((0x$result)), in $(echo "$reply" | jq -r '.report.cycles // 0') cycles"
