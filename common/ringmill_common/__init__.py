"""What the engines and the client both need. It is private, and uses only the standard library."""
