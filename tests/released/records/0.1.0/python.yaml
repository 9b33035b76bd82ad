# Recorded from commit f30b21d. Never edit it.
ringmill:
  AbortedError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  AlreadyExistsError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Batch: {constructor: '(report, results)', attributes: [report, results]}
  CancelledError:
    is_a: [ringmill.RingmillError, ringmill_accel.CancelledError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Client:
    constructor: (target="127.0.0.1:50051", *, timeout=None, token=None, tls=None)
    methods:
      __enter__: ()
      __exit__: (*exception)
      algorithms: ()
      batch_decaps: (algorithm, pairs, *, engine="")
      batch_decaps_by_key: (triples, *, engine="")
      batch_encaps: (algorithm, public_keys, *, engine="")
      batch_encaps_by_key: (names, *, engine="")
      batch_field_multiply: (pairs, *, field="", modulus=None, polynomial=None, engine="")
      batch_keygen: (algorithm, count, *, engine="")
      batch_modexp: (triples, *, engine="")
      close: ()
      create_key: (name, algorithm, *, engine="")
      decaps: (algorithm="", private_key=b"", ciphertext=b"", *, key="", key_version=None, engine="")
      delete_key: (name)
      encaps: (algorithm="", public_key=b"", *, key="", key_version=None, engine="", randomness=None)
      engines: ()
      field_multiply: (a, b, *, field="", modulus=None, polynomial=None, engine="")
      get_key: (name)
      import_key: (name, algorithm="", *, private_key=None, private_key_pem=None)
      keygen: (algorithm, *, engine="", randomness=None)
      list_keys: ()
      modexp: (base, exponent, modulus, *, factors=(), public_exponent=None, engine="")
      point_multiply: (curve, scalar, point=None, *, engine="")
      poly_multiply: (ring, q, a, b, *, b_bound=None, engine="")
      purge_key: (name)
      reseal_keys: ()
      restore_key: (name)
      rotate_key: (name, *, expected_version=None, engine="")
  DataLossError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  DeadlineExceededError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  DecapsReply:
    constructor: (report, shared_secret)
    attributes: [report, shared_secret]
  EncapsReply:
    constructor: (report, ciphertext, shared_secret, key_version)
    attributes: [ciphertext, key_version, report, shared_secret]
  EngineFaultError:
    is_a: [ringmill.RingmillError, ringmill_accel.EngineFaultError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  IntegerReply:
    constructor: (report, result)
    attributes: [report, result, value]
  InvalidArgumentError:
    is_a: [ringmill.RingmillError, ringmill_accel.InvalidArgumentError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Key: {}
  KeyGenReply:
    constructor: (report, public_key, private_key, seed)
    attributes: [private_key, public_key, report, seed]
  KeyStateError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  NotFoundError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  OverloadedError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="", retry_after=1)
    attributes: [field, message, retry_after]
  PermissionDeniedError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  PointReply:
    constructor: (report, x, y, infinity)
    attributes: [infinity, report, x, y]
  PolynomialReply: {constructor: '(report, result)', attributes: [report, result]}
  Report: {}
  RingmillError:
    is_a: [ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Tls:
    constructor: (ca=None, cert=None, key=None)
    attributes: [ca, cert, key]
  TooLargeError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, ringmill_accel.TooLargeError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  UnauthenticatedError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  UnavailableError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  UnsupportedError:
    is_a: [ringmill.RingmillError, ringmill_accel.RingmillError, ringmill_accel.UnsupportedError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
ringmill_accel:
  ALGORITHMS:
    holds: [ML-KEM-512, ML-KEM-768, ML-KEM-1024, X-Wing, Kyber512, Kyber768, Kyber1024, LightSaber, Saber, FireSaber, NTRU-HPS-2048-509, NTRU-HPS-2048-677, NTRU-HPS-4096-821, NTRU-HRSS-701, sntrup653, sntrup761,
      sntrup857, sntrup953, sntrup1013, sntrup1277, ntrulpr653, ntrulpr761, ntrulpr857, ntrulpr953, ntrulpr1013, ntrulpr1277]
  CURVES:
    holds: [P-192, P-224, P-256, P-384, P-521, secp160r1, secp256k1, brainpoolP256r1, BLS12-381, sect163k1, sect163r2, sect233k1, sect233r1, sect283k1, sect283r1, sect409k1, sect409r1, sect571k1, sect571r1]
  FIELDS:
    holds: [P-192, P-224, P-256, P-384, P-521, secp160r1, secp256k1, brainpoolP256r1, 2^255-19, BLS12-381, GF(2^163), GF(2^233), GF(2^283), GF(2^409), GF(2^571)]
  Algorithm:
    constructor: (name, nist_level, public_key_size, private_key_size, ciphertext_size, ring, rank=1, shared_secret_size=32, seed_size=0, standard="", note="")
    attributes: [ciphertext_size, name, nist_level, note, private_key_size, public_key_size, rank, ring, seed_size, shared_secret_size, standard, standardised]
  Call:
    constructor: (random=None, cancellation=..., hardware=None)
    attributes: [cancellation, hardware, random]
    methods: {raise_if_cancelled: ()}
  Cancellation:
    constructor: native
    attributes: [cancelled]
    methods: {cancel: native}
  CancelledError:
    is_a: [ringmill.CancelledError, ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Curve:
    constructor: (name, field, aliases=(), definition="")
    attributes: [aliases, definition, field, name, native]
  Decaps:
    is_a: [ringmill_accel.Item]
    constructor: (algorithm, private_key, ciphertext, seed=b"")
    attributes: [algorithm, ciphertext, operation, private_key, seed]
    methods: {check: ()}
  Encaps:
    is_a: [ringmill_accel.Item]
    constructor: (algorithm, public_key, randomness=None)
    attributes: [algorithm, operation, public_key, randomness]
    methods: {check: ()}
  Encapsulation:
    constructor: (ciphertext, shared_secret)
    attributes: [ciphertext, shared_secret]
  Engine:
    constructor: ()
    attributes: [fault, info]
    methods:
      check: (item)
      decaps: (items, call)
      encaps: (items, call)
      estimate_seconds: (items)
      field_multiply: (items, call)
      keygen: (items, call)
      modexp: (items, call)
      point_multiply: (items, call)
      poly_multiply: (items, call)
      refusal: (item)
      run: (items, call=None)
      run_accepted: (items, call)
  EngineFaultError:
    is_a: [ringmill.EngineFaultError, ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  EngineInfo:
    constructor: (name, description, operations, algorithms=(), kind="software", clock_mhz=0, units=())
    attributes: [algorithms, clock_mhz, description, kind, name, operations, units]
  EngineKind: {is_a: [str], values: {SOFTWARE: software, RTL: rtl}}
  Field:
    constructor: (name, modulus, aliases=(), binary=False)
    attributes: [aliases, binary, bits, modulus, name]
  FieldMultiply:
    is_a: [ringmill_accel.Item]
    constructor: (a, b, modulus, binary=False)
    attributes: [a, b, binary, bits, modulus, operation]
    methods: {check: ()}
  HardwareCost:
    constructor: (cycles, clock_mhz, simulator_us, units, steps, setup_us=0)
    attributes: [clock_mhz, cycles, device_us, setup_us, simulator_us, steps, units]
  InvalidArgumentError:
    is_a: [ringmill.InvalidArgumentError, ringmill.RingmillError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Item: {constructor: (), attributes: [operation], methods: {check: ()}}
  KeyGen:
    is_a: [ringmill_accel.Item]
    constructor: (algorithm, randomness=None)
    attributes: [algorithm, operation, randomness]
    methods: {check: ()}
  KeyPair:
    constructor: (public_key, private_key, seed=b"")
    attributes: [private_key, public_key, seed]
  ModExp:
    is_a: [ringmill_accel.Item]
    constructor: (base, exponent, modulus, factors=(), public_exponent=None)
    attributes: [base, exponent, factors, modulus, operation, public_exponent]
    methods: {check: ()}
  Operation:
    is_a: [str]
    values:
      KEYGEN: keygen
      ENCAPS: encaps
      DECAPS: decaps
      MODEXP: modexp
      FIELD_MULTIPLY: field_multiply
      POINT_MULTIPLY: point_multiply
      POLY_MULTIPLY: poly_multiply
  Outcome:
    constructor: (results, wall_us, hardware)
    attributes: [hardware, results, wall_us]
    methods: {only: ()}
  Point: {constructor: '(x, y, infinity=False)', attributes: [infinity, x, y]}
  PointMultiply:
    is_a: [ringmill_accel.Item]
    constructor: (curve, scalar, point=None)
    attributes: [curve, operation, point, scalar]
    methods: {check: ()}
  PolyMultiply:
    is_a: [ringmill_accel.Item]
    constructor: (shape, q, a, b, b_bound=None)
    attributes: [a, b, b_bound, centred_bound, operation, q, ring, shape]
    methods: {check: ()}
  Results: null
  Ring:
    constructor: (shape, n, q)
    attributes: [fields, n, q, shape]
    methods: {check: ()}
  RingmillError:
    is_a: [ringmill.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  Shape: {values: {CYCLIC: 0, NEGACYCLIC: 1, NTRU_PRIME: 2}}
  Step:
    constructor: (name, count, cycles)
    attributes: [count, cycles, name]
  TooLargeError:
    is_a: [ringmill.RingmillError, ringmill.TooLargeError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  UnsupportedError:
    is_a: [ringmill.RingmillError, ringmill.UnsupportedError, ringmill_accel.RingmillError, Exception, BaseException]
    constructor: (message, field="")
    attributes: [field, message]
  default_engine_names: ()
  find_algorithm: (name)
  find_curve: (name)
  find_design: (name)
  find_field: (name)
  find_shape: (name)
  open_engine: (name, clock_mhz=None, progress=...)
ringmill_accel.lab.reproduce:
  FIGURES: null
  HEADLINES: null
  Count:
    is_a: [str]
    values:
      ALL: all
      COMPUTE: compute
      KERNEL: kernel
      FORWARD: forward
      MULTIPLY: multiply
  Experiment:
    constructor: (work, count)
    attributes: [count, work]
    methods: {measure: (engine)}
  Figure:
    constructor: (table, engine, label, experiment, cycles)
    attributes: [core, cycles, engine, experiment, label, table]
  IntegerProduct:
    constructor: (bits)
    attributes: [bits, label]
    methods: {case: ()}
  Row:
    constructor: (figure, measured, default)
    attributes: [default, figure, gap_percent, has_notable_gap, measured]
  Table:
    constructor: (paper, name, caption)
    attributes: [caption, name, paper]
  figures_for: (engine, table)
  figures_of_papers: (names)
  reproduce: (figures, progress=..., jobs=None)
ringmill_accel.workloads:
  Case:
    constructor: (item, expected=None, trial=None)
    attributes: [expected, item, trial]
    methods: {accepts: (result)}
  Scenario: {constructor: '(name, work)', attributes: [name, work]}
  Work:
    is_a: [BaseModel]
    constructor: (*, operation, engine="", optional=False, weight=1, batch=1, cases=16)
    attributes: [batch, cases, engine, has_batch_form, label, model_config, operation, optional, subject, weight]
  built_in_scenarios: ()
  draw_work: (work, seed)
  load_scenario: (name_or_path)
  make_cases: (work, seed=0)
ringmill_accel.simulation.bench:
  Bench:
    constructor: (manifest, cache=None, *, back_pressure=0, seed=0)
    attributes: [pins]
    methods: {exchange: (packet), interrupt: '(packet, cycles)', reset: ()}
  Reply:
    is_a: [tuple]
    constructor: (words, cycles)
    attributes: [cycles, words]
ringmill_accel.lab.programs.port:
  DESCRIBE: {value: 1}
  WIPE: {value: 2}
  OK: {value: 0}
  UNKNOWN_COMMAND: {value: 1}
  BAD_ARGUMENT: {value: 2}
  BAD_LENGTH: {value: 3}
  Command:
    is_a: [tuple]
    constructor: (packet, results=(), status=0, about="")
    attributes: [about, label, opcode, packet, reply, results, status]
    methods: {require: (reply)}
  Programs:
    constructor: (*args, **kwargs)
    attributes: [OPCODES]
    methods: {read_back: (description), sample_program: '(description, rng)'}
  Trial: null
  Trials: null
  status_word: (packet, status)
ringmill_accel.lab.programs.montgomery:
  OPCODES: {holds: [16, 17, 18, 19, 20, 21, 22]}
  SET_MODULUS: {value: 16}
  LOAD: {value: 17}
  STORE: {value: 18}
  MULTIPLY: {value: 19}
  ADD: {value: 20}
  SUBTRACT: {value: 21}
  SELECT: {value: 22}
  PRIME: {value: 0}
  BINARY: {value: 1}
  CYCLIC: {value: 2}
  TERNARY: {value: 3}
  Program:
    is_a: [list]
    constructor: (description, modulus, mode=0)
    attributes: [bits, mode, modulus, radix_bits, residues, slots]
    methods:
      compute: (opcode, to, a, b)
      load: (to, value)
      refuse: (opcode, **arguments)
      select: (to, first, count, index)
      store: (a, about="")
  CyclicProgram:
    is_a: [ringmill_accel.lab.programs.montgomery.Program, list]
    constructor: (description, n, q)
    attributes: [bits, mode, modulus, q, radix_bits, residues, slots, width]
    methods:
      compute: (opcode, to, a, b)
      load: (to, value)
      refuse: (opcode, **arguments)
      select: (to, first, count, index)
      store: (a, about="")
  header: (opcode, to=0, a=0, b=0, size=0, mode=0, reserved=0)
  random_modulus: (rng, bits, mode=0)
  sample_program: (description, rng)
  read_back: (description)
  trials: (description, rng)
ringmill_accel.lab.programs.ring:
  OPCODES: {holds: [16, 17, 18, 19]}
  CONFIGURE: {value: 16}
  LOAD: {value: 17}
  MULTIPLY: {value: 18}
  STORE: {value: 19}
  SHAPES: {holds: [0, 1, 2]}
  CYCLIC: {value: 0}
  NEGACYCLIC: {value: 1}
  NTRU_PRIME: {value: 2}
  Description:
    is_a: [tuple]
    constructor: (lanes, small_per_word, results_per_word, small_bound, max_modulus, any_modulus, shapes, max_terms)
    attributes: [any_modulus, lanes, max_modulus, max_terms, results_per_word, shapes, small_bound, small_per_word]
    methods: {built_shapes: (), digit_bound: (shape)}
  Polynomial: null
  schoolbook: (shape, q, pairs)
  pack: (coefficients, per_word, width)
  configure: (shape, n, q)
  load: (core, small)
  multiply: (large, shift=0)
  random_terms: (core, rng, shape, n, q, shifts)
  sample_program: (description, rng)
  read_back: (description)
  trials: (description, rng)
ringmill.v1:
  arithmetic_pb2: [ModExpRequest, ModExpResponse, BatchModExpRequest, ModExpItem, BatchModExpResponse, ModExpResult, FieldMultiplyRequest, FieldMultiplyResponse, BatchFieldMultiplyRequest, FieldMultiplyItem,
    BatchFieldMultiplyResponse, FieldMultiplyResult, PointMultiplyRequest, PointMultiplyResponse, PolyMultiplyRequest, PolyMultiplyResponse]
  arithmetic_pb2_grpc: [ArithmeticServiceStub, ArithmeticServiceServicer, add_ArithmeticServiceServicer_to_server, ArithmeticService]
  engine_pb2: [ListEnginesRequest, ListEnginesResponse, Engine, ListAlgorithmsRequest, ListAlgorithmsResponse, Algorithm]
  engine_pb2_grpc: [EngineServiceStub, EngineServiceServicer, add_EngineServiceServicer_to_server, EngineService]
  error_pb2: [Error]
  error_pb2_grpc: []
  kem_pb2: [KeyGenRequest, KeyGenResponse, BatchKeyGenRequest, KeyGenItem, BatchKeyGenResponse, KeyGenResult, EncapsRequest, EncapsResponse, BatchEncapsRequest, EncapsItem, BatchEncapsResponse, EncapsResult,
    DecapsRequest, DecapsResponse, BatchDecapsRequest, DecapsItem, BatchDecapsResponse, DecapsResult]
  kem_pb2_grpc: [KemServiceStub, KemServiceServicer, add_KemServiceServicer_to_server, KemService]
  key_pb2: [Key, CreateKeyRequest, ListKeysRequest, ListKeysResponse, GetKeyRequest, RotateKeyRequest, DeleteKeyRequest, RestoreKeyRequest, PurgeKeyRequest, ResealKeysRequest, ResealKeysResponse]
  key_pb2_grpc: [KeyServiceStub, KeyServiceServicer, add_KeyServiceServicer_to_server, KeyService]
  report_pb2: [Report, Step]
  report_pb2_grpc: []
