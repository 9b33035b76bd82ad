"""The image's health check. It asks the admin port, which needs no token or certificate."""

import os
import sys
from http import HTTPStatus
from http.client import HTTPConnection


def main() -> None:
    # Unlike urllib, this ignores the web proxy that Docker may name in the environment.
    server = HTTPConnection("127.0.0.1", int(os.environ["RINGMILL_ADMIN_PORT"]), timeout=4)
    try:
        server.request("GET", "/readyz")
        status = server.getresponse().status
    except OSError as error:
        sys.exit(f"the server does not answer: {error}")
    if status != HTTPStatus.OK:
        sys.exit(f"the server is not ready: HTTP {status}")


if __name__ == "__main__":
    main()
