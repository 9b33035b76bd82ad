# Each folder with a core.toml becomes one model library, named as the folder and its top module.

# The wheel carries the sources, so that other designs can be built from it.
install(DIRECTORY . DESTINATION ringmill_accel/sources/rtl
        FILES_MATCHING PATTERN "*.sv" PATTERN "*.toml")

if(NOT RINGMILL_RTL)
  return()
endif()

find_program(VERILATOR verilator NO_CACHE)
if(NOT VERILATOR)
  message(FATAL_ERROR "The simulated engines need Verilator 5.006 or later (`apt install verilator`"
                      " or `brew install verilator`). RTL=0 builds the software engine alone.")
endif()

file(GLOB manifests CONFIGURE_DEPENDS */core.toml)
file(GLOB shared_inputs CONFIGURE_DEPENDS common/*.sv ../accel/native/sim/model*
     ../accel/ringmill_accel/simulation/compiler.py)

foreach(manifest IN LISTS manifests)
  cmake_path(GET manifest PARENT_PATH folder)
  cmake_path(GET folder FILENAME core)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.sv)
  set(library ${CMAKE_CURRENT_BINARY_DIR}/${core}.so)
  add_custom_command(
    OUTPUT ${library}
    # -S keeps an earlier installation of Ringmill out of sight.
    COMMAND Python::Interpreter -S ${PROJECT_SOURCE_DIR}/tools/build_model.py ${manifest}
            ${CMAKE_CURRENT_BINARY_DIR}/${core} ${library}
    DEPENDS ${manifest} ${sources} ${shared_inputs} ${VERILATOR}
    COMMENT "Verilating ${core}"
    VERBATIM)
  add_custom_target(${core}_model ALL DEPENDS ${library})
  install(PROGRAMS ${library} DESTINATION ringmill_accel/models)
endforeach()
