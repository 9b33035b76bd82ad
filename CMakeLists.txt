cmake_minimum_required(VERSION 3.22)
project(ringmill LANGUAGES CXX)

option(RINGMILL_RTL "Build the simulated engines, which need Verilator" ON)

# tools/system-packages.sh asks the same, before it installs anything.
if((CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 12)
   OR (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16))
  message(FATAL_ERROR "Ringmill needs GCC 12 or Clang 16, or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Install one, and name it as in CXX=g++-12.")
endif()

find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, another clone that builds in the same subfolder finds these results.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} ${CCACHE})
endif()

# Generated Python, laid out as it is installed, where mypy can also find it.
set(stubs ${PROJECT_BINARY_DIR}/stubs)

# `ringmill lab export` gives a core its pages.
install(DIRECTORY docs DESTINATION ringmill_accel/sources FILES_MATCHING PATTERN "*.md")

add_subdirectory(accel/native)
add_subdirectory(proto)
add_subdirectory(rtl)
