"""The server: two front ends (`rest`, `rpc`), one `dispatcher`, and a `pool` of engines."""
