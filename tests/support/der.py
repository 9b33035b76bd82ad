"""Key files built byte by byte, with no ASN.1 library."""

import base64
import textwrap

ML_KEM_512, ML_KEM_768, ML_KEM_1024 = (
    bytes.fromhex("6086480165030404") + bytes([last]) for last in (1, 2, 3)
)
X_WING = bytes.fromhex("2b0601040183e62d81c87a")


def tagged(tag, body):
    length = bytes([len(body)]) if len(body) < 128 else b"\x82" + len(body).to_bytes(2)
    return bytes([tag]) + length + body


def pkcs8(oid, inner):
    return tagged(0x30, b"\2\1\0" + tagged(0x30, tagged(6, oid)) + tagged(4, inner))


def spki(oid, key):
    return tagged(0x30, tagged(0x30, tagged(6, oid)) + tagged(3, b"\0" + key))


def armoured(label, der):
    body = textwrap.fill(base64.b64encode(der).decode(), 64)
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"
