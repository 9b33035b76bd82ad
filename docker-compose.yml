services:
  ringmill:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    environment:
      RINGMILL_INSECURE: "1" # No token is needed, since the ports are published on loopback alone.
    ports:
      - "127.0.0.1:8080:8080" # REST and metrics
      - "127.0.0.1:50051:50051" # gRPC
    volumes:
      - keys:/var/lib/ringmill
    restart: unless-stopped

volumes:
  keys:
