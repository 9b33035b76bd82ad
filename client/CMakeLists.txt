# Generates the API's stubs and gathers the client's modules. Nothing is compiled.

cmake_minimum_required(VERSION 3.22)
project(ringmill_client LANGUAGES NONE)

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter)

set(stubs ${PROJECT_BINARY_DIR}/stubs)
add_subdirectory(../proto proto)

# All that `import ringmill` loads.
set(modules
  __init__.py
  api/__init__.py
  api/endpoints.py
  api/messages.py
  channel.py
  constants.py
  credentials.py
  errors.py
  py.typed)

foreach(module IN LISTS modules)
  cmake_path(GET module PARENT_PATH folder)
  install(FILES ../service/ringmill/${module} DESTINATION ringmill/${folder})
endforeach()
install(DIRECTORY ../service/ringmill/client DESTINATION ringmill PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../common/ringmill_common DESTINATION . PATTERN __pycache__ EXCLUDE)
