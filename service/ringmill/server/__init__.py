"""The server. A request passes through `front`, `access`, `operations` and `scheduling`."""
