services:
  ringmill:
    build:
      context: .
      dockerfile: deploy/Dockerfile
    ports:
      - "127.0.0.1:8080:8080" # REST and metrics
      - "127.0.0.1:50051:50051" # gRPC
    restart: unless-stopped
