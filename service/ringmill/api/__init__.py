"""The API as the server, the client and the load generator share it. proto/ is its source."""
