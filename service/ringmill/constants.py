"""The defaults and limits that the server, the client and the command line share."""

DEFAULT_HOST = "127.0.0.1"
DEFAULT_HTTP_PORT = 8080
DEFAULT_GRPC_PORT = 50051
DEFAULT_TARGET = f"{DEFAULT_HOST}:{DEFAULT_GRPC_PORT}"
DEFAULT_QUEUE_SIZE = 128
DEFAULT_QUEUE_SECONDS = 30
DEFAULT_IN_FLIGHT_MIB = 192
DEFAULT_SIMULATION_SECONDS = 60
DEFAULT_DRAIN_SECONDS = 5
DEFAULT_CLIENT_TIMEOUT_SECONDS = 30
# A load balancer must be the one to close an idle connection, and some keep theirs ten minutes.
DEFAULT_HTTP_IDLE_SECONDS = 620
DEFAULT_CONNECTION_AGE_SECONDS = 300
DEFAULT_KEY_CACHE_SIZE = 10_000

MAX_MESSAGE_BYTES = 16 * 2**20
MAX_MESSAGE_VALUES = 65_536
"""Many times what a valid request has. Parsing millions would hold the GIL for seconds."""
MAX_BATCH_ITEMS = 1024
MAX_PAGE_SIZE = 250
