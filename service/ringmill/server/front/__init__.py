"""REST and gRPC. They turn bytes into typed requests, and typed replies into bytes."""
