"""`ringmill keys copy`, which needs no server."""
