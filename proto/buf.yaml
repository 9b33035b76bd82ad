version: v2
lint:
  use: [STANDARD, COMMENTS]
  # KeyService answers with the key itself, so that REST and gRPC have the same flat fields.
  ignore_only:
    RPC_REQUEST_RESPONSE_UNIQUE: [ringmill/v1/key.proto]
    RPC_RESPONSE_STANDARD_NAME: [ringmill/v1/key.proto]
breaking:
  use: [FILE]
  # Release 0.1.0 did not set these options.
  except:
    - FILE_SAME_GO_PACKAGE
    - FILE_SAME_JAVA_MULTIPLE_FILES
    - FILE_SAME_JAVA_OUTER_CLASSNAME
    - FILE_SAME_JAVA_PACKAGE
