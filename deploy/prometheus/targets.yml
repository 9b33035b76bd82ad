# The admin port, which stays plain HTTP when the others have TLS.
- targets: ["ringmill:8081"]
