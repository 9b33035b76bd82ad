"""The server encapsulates on an accelerator, to a key that `cryptography` holds here."""

import os
import sys

from cryptography.hazmat.primitives.asymmetric.mlkem import MLKEM768PrivateKey

from ringmill import Client

target = os.environ.get("RINGMILL_TARGET", "127.0.0.1:50051")
engine = sys.argv[1] if len(sys.argv) > 1 else "ntt"
key = MLKEM768PrivateKey.generate()

with Client(target, timeout=30) as client:  # It sends RINGMILL_TOKEN, if that is set.
    sent = client.encaps("ML-KEM-768", key.public_key().public_bytes_raw(), engine=engine)

if key.decapsulate(sent.ciphertext) != sent.shared_secret:
    sys.exit("The secrets differ.")
print(f"The secrets match, in {sent.report.cycles or 0} cycles.")
