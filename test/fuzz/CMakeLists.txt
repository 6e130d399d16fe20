# libFuzzer targets for the parsers: see README.md.

file(GLOB target_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} dml-*-fuzz.cc)

if(NOT DML_FUZZ)
  # Never built, but listed in compile_commands.json, so that utils/lint checks the sources.
  add_library(dml-fuzz-lint OBJECT EXCLUDE_FROM_ALL ${target_sources} dml-fuzz.cc dml-fuzz-entry.cc)
  target_link_libraries(dml-fuzz-lint PRIVATE ${libdml})
  target_compile_definitions(dml-fuzz-lint PRIVATE DML_FUZZ_TARGET=UnitsTarget)
  dml_compile_in_units(dml-fuzz-lint)
  return()
endif()

if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "DML_FUZZ needs clang: configure a new folder with -DCMAKE_CXX_COMPILER=clang++.")
endif()
set(sanitizers address,undefined,float-cast-overflow)
add_compile_options(
  -O1 -gline-tables-only -fsanitize=fuzzer-no-link,${sanitizers} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
)
add_link_options(-fsanitize=fuzzer,${sanitizers})

# Only the parsers and what they use, which is a small part of the module.
set(patterns
    helper/input/*.cc
    helper/input/workload/*.cc
    helper/scenario/dml-document.cc
    model/base/dml-error.cc
    model/base/dml-random.cc
    model/base/dml-text.cc
    model/base/dml-units.cc
    model/program/*.cc
    model/topology/*.cc
    model/workload/*.cc
)
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB parser_sources CONFIGURE_DEPENDS ${patterns})
add_library(dml-parsers STATIC ${parser_sources} ${target_sources} dml-fuzz.cc)
target_include_directories(dml-parsers PUBLIC ${CMAKE_BINARY_DIR}/include)
target_include_directories(dml-parsers SYSTEM PUBLIC ${dml_third_party_includes})
target_link_libraries(dml-parsers PUBLIC ${libcore} ${libnetwork} ${dml_third_party_files})
dml_compile_in_units(dml-parsers)

add_custom_target(dml-fuzzers)
foreach(source ${target_sources})
  # dml-flow-file-fuzz.cc gives the program fuzz-flow-file, which calls FlowFileTarget.
  string(REGEX REPLACE "^dml-(.*)-fuzz.cc$" "\\1" name ${source})
  file(STRINGS ${source} definition REGEX "^[A-Za-z:]+Target\\(")
  string(REGEX MATCH "[A-Za-z]+Target" function "${definition}")
  add_executable(fuzz-${name} dml-fuzz-entry.cc)
  target_compile_definitions(fuzz-${name} PRIVATE DML_FUZZ_TARGET=${function})
  target_link_libraries(fuzz-${name} PRIVATE dml-parsers)
  add_dependencies(dml-fuzzers fuzz-${name})
endforeach()
