# Recorded from commit f30b21d. Never edit it.
ringmill:
  --version: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill algorithms:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill decaps:
  --key: {values: 1}
  --key-version: {values: 1}
  --out: {values: 1}
  -o: {values: 1}
  --algorithm: {values: 1}
  -a: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1, repeats: true}
  requires: [--out]
ringmill encaps:
  --key: {values: 1}
  --key-version: {values: 1}
  --out: {values: 1}
  -o: {values: 1}
  --algorithm: {values: 1}
  -a: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [--out]
ringmill engines:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill field-multiply:
  --a: {values: 1}
  --b: {values: 1}
  --field: {values: 1, default: ''}
  --modulus: {values: 1}
  --polynomial: {values: 1}
  --out: {values: 1}
  -o: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: [--a, --b]
ringmill keygen:
  --out: {values: 1}
  -o: {values: 1}
  --algorithm: {values: 1}
  -a: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: [--out]
ringmill keys: {-h: {values: 0}, --help: {values: 0}, requires: []}
ringmill keys create:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  --algorithm: {values: 1}
  -a: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill keys delete:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill keys export:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  --out: {values: 1}
  -o: {values: 1}
  --raw: {values: 0}
  --force: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1, --out]
ringmill keys import:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  --algorithm: {values: 1}
  -a: {values: 1}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  argument 2: {values: 1}
  requires: [argument 1, argument 2]
ringmill keys list:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill keys purge:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill keys reseal:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill keys restore:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill keys rotate:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  --expected-version: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill keys show:
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill lab: {-h: {values: 0}, --help: {values: 0}, requires: []}
ringmill lab area:
  --liberty: {values: 1}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill lab check:
  --seconds: {values: 1, default: 1.0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill lab compare:
  --algorithm: {values: 1}
  -a: {values: 1}
  --from-seed: {values: 0}
  --bits: {values: 1}
  --exponent: {values: 1}
  --field: {values: 1}
  --curve: {values: 1}
  --generator: {values: 0}
  --ring: {values: 1}
  --n: {values: 1}
  -n: {values: 1}
  --q: {values: 1}
  -q: {values: 1}
  --b-bound: {values: 1}
  --batch: {values: 1}
  --engine: {values: 1, repeats: true}
  -e: {values: 1, repeats: true}
  --clock-mhz: {values: 1, default: 250}
  --area: {values: 0}
  --no-area: {values: 0}
  --seed: {values: 1, default: 0}
  --plot: {values: 1}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill lab new:
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  requires: [argument 1]
ringmill lab reproduce:
  --markdown: {values: 0}
  --jobs: {values: 1}
  -j: {values: 1}
  --json: {values: 0}
  --plot: {values: 1}
  --force: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1, repeats: true}
  requires: []
ringmill lab size:
  --scenario: {values: 1, default: mixed}
  --rate: {values: 1}
  --p99: {values: 1}
  --engine: {values: 1, repeats: true}
  -e: {values: 1, repeats: true}
  --host-cores: {values: 1}
  --requests: {values: 1, default: 200000}
  --clock-mhz: {values: 1, default: 250}
  --area: {values: 0}
  --no-area: {values: 0}
  --seed: {values: 1, default: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: [--rate, --p99]
ringmill lab sweep:
  --operation: {values: 1}
  --algorithm: {values: 1}
  -a: {values: 1}
  --from-seed: {values: 0}
  --bits: {values: 1}
  --exponent: {values: 1}
  --field: {values: 1}
  --curve: {values: 1}
  --generator: {values: 0}
  --ring: {values: 1}
  --n: {values: 1}
  -n: {values: 1}
  --q: {values: 1}
  -q: {values: 1}
  --b-bound: {values: 1}
  --batch: {values: 1}
  --clock-mhz: {values: 1, default: 250}
  --area: {values: 0}
  --no-area: {values: 0}
  --seed: {values: 1, default: 0}
  --plot: {values: 1}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  argument 2: {values: 1, repeats: true}
  requires: [argument 1, argument 2]
ringmill lab trace:
  --algorithm: {values: 1}
  -a: {values: 1}
  --from-seed: {values: 0}
  --bits: {values: 1}
  --exponent: {values: 1}
  --field: {values: 1}
  --curve: {values: 1}
  --generator: {values: 0}
  --ring: {values: 1}
  --n: {values: 1}
  -n: {values: 1}
  --q: {values: 1}
  -q: {values: 1}
  --b-bound: {values: 1}
  --batch: {values: 1}
  --out: {values: 1}
  --vcd: {values: 1}
  -o: {values: 1}
  --plot: {values: 1}
  --first-cycle: {values: 1, default: 0}
  --cycles: {values: 1, default: 4611686018427387904}
  --max-mb: {values: 1, default: 100}
  --seed: {values: 1, default: 0}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  argument 1: {values: 1}
  argument 2: {values: 1}
  requires: [argument 1, argument 2]
ringmill load:
  --scenario: {values: 1, default: mixed}
  --duration: {values: 1, default: 10}
  --rate: {values: 1}
  --concurrency: {values: 1}
  --batch: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --processes: {values: 1, default: 1}
  --connections: {values: 1}
  --timeout: {values: 1, default: 10}
  --seed: {values: 1, default: 0}
  --url: {values: 1}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --max-latency: {values: 1, repeats: true}
  --min-throughput: {values: 1}
  --max-errors: {values: 1}
  --max-refused: {values: 1}
  --plot: {values: 1}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill modexp:
  --base: {values: 1}
  --exponent: {values: 1}
  --modulus: {values: 1}
  --key: {values: 1}
  --out: {values: 1}
  -o: {values: 1}
  --engine: {values: 1, default: ''}
  -e: {values: 1, default: ''}
  --target: {values: 1, variables: [RINGMILL_TARGET], default: '127.0.0.1:50051'}
  --token-file: {values: 1}
  --tls: {values: 0, variables: [RINGMILL_TLS]}
  --tls-ca: {values: 1, variables: [RINGMILL_TLS_CA]}
  --client-cert: {values: 1, variables: [RINGMILL_CLIENT_CERT]}
  --client-key: {values: 1, variables: [RINGMILL_CLIENT_KEY]}
  --force: {values: 0}
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: [--base]
ringmill serve:
  --host: {values: 1, variables: [RINGMILL_HOST]}
  --http-port: {values: 1, variables: [RINGMILL_HTTP_PORT]}
  --grpc-port: {values: 1, variables: [RINGMILL_GRPC_PORT]}
  --engine: {values: 1, repeats: true, variables: [RINGMILL_ENGINE]}
  --clock-mhz: {values: 1, repeats: true, variables: [RINGMILL_CLOCK_MHZ]}
  --queue-size: {values: 1, variables: [RINGMILL_QUEUE_SIZE]}
  --queue-seconds: {values: 1, variables: [RINGMILL_QUEUE_SECONDS]}
  --instances: {values: 1, repeats: true, variables: [RINGMILL_INSTANCES]}
  --simulation-seconds: {values: 1, variables: [RINGMILL_SIMULATION_SECONDS]}
  --workers: {values: 1, variables: [RINGMILL_WORKERS]}
  --drain-seconds: {values: 1, variables: [RINGMILL_DRAIN_SECONDS]}
  --client-timeout-seconds: {values: 1, variables: [RINGMILL_CLIENT_TIMEOUT_SECONDS]}
  --connection-age-seconds: {values: 1, variables: [RINGMILL_CONNECTION_AGE_SECONDS]}
  --allow-test-inputs: {values: 0, variables: [RINGMILL_ALLOW_TEST_INPUTS]}
  --no-allow-test-inputs: {values: 0, variables: [RINGMILL_ALLOW_TEST_INPUTS]}
  --token-file: {values: 1, variables: [RINGMILL_TOKEN_FILE]}
  --tls-cert: {values: 1, variables: [RINGMILL_TLS_CERT]}
  --tls-key: {values: 1, variables: [RINGMILL_TLS_KEY]}
  --tls-client-ca: {values: 1, variables: [RINGMILL_TLS_CLIENT_CA]}
  --admin-port: {values: 1, variables: [RINGMILL_ADMIN_PORT]}
  --allowed-host: {values: 1, repeats: true, variables: [RINGMILL_ALLOWED_HOST]}
  --insecure: {values: 0, variables: [RINGMILL_INSECURE]}
  --no-insecure: {values: 0, variables: [RINGMILL_INSECURE]}
  --data-dir: {values: 1, variables: [RINGMILL_DATA_DIR]}
  --database-url: {values: 1, variables: [RINGMILL_DATABASE_URL]}
  --master-key-file: {values: 1, variables: [RINGMILL_MASTER_KEY_FILE]}
  --key-engines: {values: 1, repeats: true, variables: [RINGMILL_KEY_ENGINES]}
  --config: {values: 1, variables: [RINGMILL_CONFIG]}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
ringmill token:
  --json: {values: 0}
  -h: {values: 0}
  --help: {values: 0}
  requires: []
