# Recorded from commit f30b21d. Never edit it.
routes:
  POST /v1/kem/keygen: {id: KeyGen, reply: KeyGenResponse, request: KeyGenRequest}
  POST /v1/kem/keygen/batch:
    id: BatchKeyGen
    reply: BatchKeyGenResponse
    request: BatchKeyGenRequest
  POST /v1/kem/encaps: {id: Encaps, reply: EncapsResponse, request: EncapsRequest}
  POST /v1/kem/encaps/batch:
    id: BatchEncaps
    reply: BatchEncapsResponse
    request: BatchEncapsRequest
  POST /v1/kem/decaps: {id: Decaps, reply: DecapsResponse, request: DecapsRequest}
  POST /v1/kem/decaps/batch:
    id: BatchDecaps
    reply: BatchDecapsResponse
    request: BatchDecapsRequest
  POST /v1/modexp: {id: ModExp, reply: ModExpResponse, request: ModExpRequest}
  POST /v1/modexp/batch:
    id: BatchModExp
    reply: BatchModExpResponse
    request: BatchModExpRequest
  POST /v1/field/multiply:
    id: FieldMultiply
    reply: FieldMultiplyResponse
    request: FieldMultiplyRequest
  POST /v1/field/multiply/batch:
    id: BatchFieldMultiply
    reply: BatchFieldMultiplyResponse
    request: BatchFieldMultiplyRequest
  POST /v1/ecc/multiply:
    id: PointMultiply
    reply: PointMultiplyResponse
    request: PointMultiplyRequest
  POST /v1/poly/multiply:
    id: PolyMultiply
    reply: PolyMultiplyResponse
    request: PolyMultiplyRequest
  GET /v1/engines: {id: ListEngines, reply: ListEnginesResponse}
  GET /v1/algorithms: {id: ListAlgorithms, reply: ListAlgorithmsResponse}
  POST /v1/keys: {id: CreateKey, reply: Key, request: CreateKeyRequest}
  GET /v1/keys: {id: ListKeys, reply: ListKeysResponse}
  GET /v1/keys/{name}: {id: GetKey, reply: Key, parameters: [name], requires: [name]}
  DELETE /v1/keys/{name}:
    id: DeleteKey
    reply: Key
    parameters: [name]
    requires: [name]
  POST /v1/keys/{name}/rotate:
    id: RotateKey
    reply: Key
    request: RotateKeyRequest
    parameters: [name]
    requires: [name]
  POST /v1/keys/{name}/restore:
    id: RestoreKey
    reply: Key
    parameters: [name]
    requires: [name]
  POST /v1/keys/{name}/purge:
    id: PurgeKey
    reply: Key
    parameters: [name]
    requires: [name]
  POST /v1/reseal: {id: ResealKeys, reply: ResealKeysResponse}
schemas:
  Step: {name: string, count: integer, cycles: integer}
  Report:
    engine: string
    queue_us: number
    wall_us: number
    host_us: number
    cycles: integer
    clock_mhz: number
    device_us: number
    units: {map of: integer}
    steps: {array of: Step}
  KeyGenResponse:
    report: Report
    public_key: base64
    private_key: base64
    seed: base64
  KeyGenRequest: {engine: string, algorithm: string, randomness: base64}
  Error: {code: string, message: string, field: string}
  KeyGenResult:
    error: Error
    public_key: base64
    private_key: base64
    seed: base64
  BatchKeyGenResponse: {report: Report, results: {array of: KeyGenResult}}
  KeyGenItem: {randomness: base64}
  BatchKeyGenRequest:
    engine: string
    algorithm: string
    items: {array of: KeyGenItem}
  EncapsResponse:
    report: Report
    ciphertext: base64
    shared_secret: base64
    key_version: integer
  EncapsRequest:
    engine: string
    algorithm: string
    public_key: base64
    randomness: base64
    key: string
    key_version: integer
  EncapsResult:
    error: Error
    ciphertext: base64
    shared_secret: base64
    key_version: integer
  BatchEncapsResponse: {report: Report, results: {array of: EncapsResult}}
  EncapsItem:
    public_key: base64
    randomness: base64
    key: string
    key_version: integer
  BatchEncapsRequest:
    engine: string
    algorithm: string
    items: {array of: EncapsItem}
  DecapsResponse: {report: Report, shared_secret: base64}
  DecapsRequest:
    engine: string
    algorithm: string
    private_key: base64
    ciphertext: base64
    key: string
    key_version: integer
  DecapsResult: {error: Error, shared_secret: base64}
  BatchDecapsResponse: {report: Report, results: {array of: DecapsResult}}
  DecapsItem:
    private_key: base64
    ciphertext: base64
    key: string
    key_version: integer
  BatchDecapsRequest:
    engine: string
    algorithm: string
    items: {array of: DecapsItem}
  ModExpResponse: {report: Report, result: string}
  ModExpRequest:
    engine: string
    base: [integer, string]
    exponent: [integer, string]
    modulus: [integer, string]
    factors: {array of: [integer, string]}
    public_exponent: [integer, string]
  ModExpResult: {error: Error, result: string}
  BatchModExpResponse: {report: Report, results: {array of: ModExpResult}}
  ModExpItem:
    base: [integer, string]
    exponent: [integer, string]
    modulus: [integer, string]
    factors: {array of: [integer, string]}
    public_exponent: [integer, string]
  BatchModExpRequest: {engine: string, items: {array of: ModExpItem}}
  FieldMultiplyResponse: {report: Report, result: string}
  FieldMultiplyRequest:
    engine: string
    a: [integer, string]
    b: [integer, string]
    field: string
    modulus: [integer, string]
    polynomial: [integer, string]
  FieldMultiplyResult: {error: Error, result: string}
  BatchFieldMultiplyResponse: {report: Report, results: {array of: FieldMultiplyResult}}
  FieldMultiplyItem:
    a: [integer, string]
    b: [integer, string]
    field: string
    modulus: [integer, string]
    polynomial: [integer, string]
  BatchFieldMultiplyRequest: {engine: string, items: {array of: FieldMultiplyItem}}
  PointMultiplyResponse: {report: Report, x: string, y: string, infinity: boolean}
  PointMultiplyRequest:
    engine: string
    curve: string
    scalar: [integer, string]
    x: [integer, string]
    y: [integer, string]
    generator: boolean
  PolyMultiplyResponse: {report: Report, result: {array of: integer}}
  PolyMultiplyRequest:
    engine: string
    ring: string
    q: integer
    a: {array of: integer}
    b: {array of: integer}
    b_bound: integer
  Engine:
    name: string
    kind: string
    description: string
    operations: {array of: string}
    algorithms: {array of: string}
    clock_mhz: number
    units: {array of: string}
    healthy: boolean
    reason: string
  ListEnginesResponse: {engines: {array of: Engine}}
  Algorithm:
    name: string
    nist_level: integer
    standardised: boolean
    standard: string
    public_key_size: integer
    private_key_size: integer
    seed_size: integer
    ciphertext_size: integer
    shared_secret_size: integer
    note: string
  ListAlgorithmsResponse: {algorithms: {array of: Algorithm}}
  Key:
    report: Report
    name: string
    algorithm: string
    version: integer
    public_key: base64
    public_key_pem: string
    state: string
    created: string
  CreateKeyRequest:
    engine: string
    algorithm: string
    name: string
    private_key: base64
    private_key_pem: string
  ListKeysResponse: {keys: {array of: Key}}
  RotateKeyRequest: {expected_version: integer, engine: string}
  ResealKeysResponse: {resealed: integer, master_key_id: string}
pages: [/healthz, /readyz, /metrics, /openapi.json]
