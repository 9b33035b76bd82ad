# Generates the package ringmill.v1: messages, service stubs and their types. api.binpb keeps the
# comments, for the OpenAPI description.

file(GLOB protos CONFIGURE_DEPENDS ringmill/v1/*.proto)

add_custom_command(
  OUTPUT ${stubs}/ringmill/v1/__init__.py
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${stubs}/ringmill
  COMMAND ${CMAKE_COMMAND} -E make_directory ${stubs}/ringmill/v1
  COMMAND Python::Interpreter -m grpc_tools.protoc -I${CMAKE_CURRENT_SOURCE_DIR} ${protos}
          --python_out=${stubs} --grpc_python_out=${stubs}
          --mypy_out=quiet:${stubs} --mypy_grpc_out=quiet:${stubs}
          --descriptor_set_out=${stubs}/ringmill/v1/api.binpb --include_source_info
  COMMAND ${CMAKE_COMMAND} -E touch ${stubs}/ringmill/v1/__init__.py
  DEPENDS ${protos}
  COMMENT "Generating the gRPC stubs"
  VERBATIM)
add_custom_target(stubs ALL DEPENDS ${stubs}/ringmill/v1/__init__.py)
install(DIRECTORY ${stubs}/ringmill/v1 DESTINATION ringmill)
