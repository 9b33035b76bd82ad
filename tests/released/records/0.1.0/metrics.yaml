# Recorded from commit f30b21d. Never edit it.
ringmill_requests:
  type: counter
  labels: [algorithm, engine, operation, status, transport]
ringmill_operations: {type: counter, labels: [algorithm, engine, operation]}
ringmill_operation_seconds: {type: counter, labels: [algorithm, engine, operation]}
ringmill_engine_simulator_seconds: {type: counter, labels: [algorithm, engine, operation]}
ringmill_engine_host_seconds: {type: counter, labels: [algorithm, engine, operation]}
ringmill_engine_queue_seconds: {type: counter, labels: [engine]}
ringmill_engine_cycles: {type: counter, labels: [algorithm, engine, operation]}
ringmill_engine_unit_cycles: {type: counter, labels: [engine, unit]}
ringmill_engine_step_cycles: {type: counter, labels: [engine, operation, step]}
ringmill_request_duration_seconds: {type: histogram, labels: [engine, le, operation, transport]}
ringmill_overloads: {type: counter, labels: [engine]}
ringmill_spills: {type: counter, labels: [engine, reason]}
ringmill_shadow_replays: {type: counter, labels: [algorithm, engine, operation, result]}
ringmill_shadow_mismatches: {type: counter, labels: [engine]}
ringmill_shadow_cycles: {type: counter, labels: [algorithm, engine, operation]}
ringmill_engine_self_tests: {type: counter, labels: [engine, result]}
ringmill_engine_healthy: {type: gauge, labels: [engine]}
ringmill_engine_busy_seconds: {type: counter, labels: [engine]}
ringmill_engine_queue_depth: {type: gauge, labels: [engine]}
ringmill_engine_instances: {type: gauge, labels: [engine]}
ringmill_engine_clock_hertz: {type: gauge, labels: [engine]}
ringmill_build_info: {type: gauge, labels: [version]}
ringmill_workers: {type: gauge, labels: []}
label values:
  operation: [decaps, encaps, field_multiply, keygen, modexp, point_multiply, poly_multiply]
  transport: [grpc, rest]
  status: [OK]
  reason: [fault, queue_full, unable, unhealthy]
  result: [failed, match, passed]
  le: [+Inf, '0.0001', '0.00025', '0.0005', '0.001', '0.0025', '0.005', '0.01', '0.025', '0.05', '0.1', '0.25', '0.5', '1.0', '10.0', '100.0', 1e-05, '2.5', '2.5e-05', '25.0', '5.0', '50.0', 5e-05]
