"""The two independent judges of a signature. Each raises if it is wrong."""

import subprocess

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, padding

HASHES = {"sha256": hashes.SHA256(), "sha384": hashes.SHA384(), "sha512": hashes.SHA512()}


def verify(public_key, scheme, hash_name, message, signature):
    hasher = HASHES[hash_name]
    if scheme == "ecdsa":
        public_key.verify(signature, message, ec.ECDSA(hasher))
        return
    assert len(signature) == public_key.key_size // 8
    pss = padding.PSS(padding.MGF1(hasher), hasher.digest_size)
    public_key.verify(
        signature, message, pss if scheme == "rsa-pss" else padding.PKCS1v15(), hasher
    )


def openssl(command, *more, stdin=b""):
    arguments = ["openssl", *command.split(), *more]
    return subprocess.run(arguments, input=stdin, capture_output=True, check=True).stdout


def verify_with_openssl(folder, public_key_pem, scheme, hash_name, message, signature):
    (key := folder / "public.pem").write_text(public_key_pem)
    (file := folder / "signature").write_bytes(signature)
    pss = "-sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen:digest" * (scheme == "rsa-pss")
    openssl(f"dgst -{hash_name} {pss} -verify", key, "-signature", file, stdin=message)
