set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)

option(RINGMILL_WERROR "Treat warnings as errors" OFF)
option(RINGMILL_TYPE_STUB "Describe the module for mypy, which takes importing it" ON)

find_package(OpenSSL 3.0 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(nanobind CONFIG REQUIRED)

add_library(native_options INTERFACE)
target_include_directories(native_options INTERFACE .)
target_compile_options(native_options INTERFACE -Wall -Wextra $<$<BOOL:${RINGMILL_WERROR}>:-Werror>)
target_link_libraries(native_options INTERFACE OpenSSL::Crypto)

# The Python module: bindings, the harness, drivers and big integers.
file(GLOB module_sources CONFIGURE_DEPENDS
     bignum/*.cpp bindings/*.cpp curves/*.cpp drivers/*.cpp drivers/python/*.cpp keys/*.cpp
     sim/child.cpp sim/core.cpp sim/recording.cpp support/*.cpp)

function(add_python_module package name)
  nanobind_add_module(${name} NOMINSIZE NB_SUPPRESS_WARNINGS ${ARGN})
  target_link_libraries(${name} PRIVATE native_options Threads::Threads ${CMAKE_DL_LIBS})
  install(TARGETS ${name} LIBRARY DESTINATION ${package})
  if(RINGMILL_TYPE_STUB)
    file(MAKE_DIRECTORY ${stubs}/${package})
    nanobind_add_stub(${name}_stub MODULE ${name} OUTPUT ${stubs}/${package}/${name}.pyi
                      PYTHON_PATH $<TARGET_FILE_DIR:${name}> DEPENDS ${name})
    install(FILES ${stubs}/${package}/${name}.pyi DESTINATION ${package})
  endif()
endfunction()

add_python_module(ringmill_accel _native ${module_sources})
# The clock and the bus masters, for the process of a user's Python driver.
add_python_module(ringmill_driver _pins pins/bus.cpp pins/clock.cpp pins/module.cpp)

file(GLOB model_sources CONFIGURE_DEPENDS sim/model*)
install(FILES ${model_sources} sim/waveform.hpp
        DESTINATION ringmill_accel/sources/native/sim)
install(FILES support/error.hpp DESTINATION ringmill_accel/sources/native/support)

# The child process in which a user's model runs.
add_executable(ringmill-model-host sim/host.cpp)
target_link_libraries(ringmill-model-host PRIVATE native_options Threads::Threads ${CMAKE_DL_LIBS})
install(TARGETS ringmill-model-host RUNTIME DESTINATION ringmill_accel)

# The schemes, as one library for each instruction set. Separate libraries cannot share an inline
# function by accident, and one that the processor cannot run is never loaded. The processor is
# asked for the same features in bindings/module.cpp.
file(GLOB_RECURSE scheme_sources CONFIGURE_DEPENDS
     hash/*.cpp kernels/*.cpp schemes/*.cpp support/random.cpp)

# With Valgrind's header, the libraries that ship are the ones that tests/constant_time checks.
find_path(VALGRIND_HEADERS valgrind/memcheck.h)

function(add_schemes instruction_set)
  add_library(${instruction_set} MODULE ${scheme_sources})
  set_target_properties(${instruction_set} PROPERTIES PREFIX "" SUFFIX .so)
  target_compile_options(${instruction_set} PRIVATE ${ARGN})
  target_link_libraries(${instruction_set} PRIVATE native_options)
  if(VALGRIND_HEADERS)
    target_compile_definitions(${instruction_set} PRIVATE RINGMILL_VALGRIND)
    target_include_directories(${instruction_set} SYSTEM PRIVATE ${VALGRIND_HEADERS})
  endif()
  install(TARGETS ${instruction_set} LIBRARY DESTINATION ringmill_accel/schemes)
endfunction()

add_schemes(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2_flags -mavx2 -mbmi -mbmi2 -mpopcnt -mtune=skylake)
  add_schemes(avx2 ${avx2_flags})
  add_schemes(avx512 ${avx2_flags} -mavx512f -mavx512bw -mavx512dq -mavx512vl)
endif()
