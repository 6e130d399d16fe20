# Stands in for ns-3's build system: its module variables, build_lib and build_lib_example.

set(dml_standalone ON)
option(DML_SANITIZE "Build the module and the command with AddressSanitizer and UBSan" OFF)
option(DML_FUZZ "Add libFuzzer targets for the parsers; needs clang" OFF)
option(DML_PYTHON "Add the compiled part of the Python package" OFF)
option(DML_WERROR "Treat warnings as errors" OFF)

find_package(Threads REQUIRED)
find_package(ns3 QUIET)
if(NOT ns3_FOUND)
  message(
    FATAL_ERROR
      "dml needs ns-3. Set CMAKE_PREFIX_PATH to your own, or on Debian 12 run:\n"
      " sudo apt-get install ns3 libns3-dev libgsl-dev libsqlite3-dev libxml2-dev libboost-dev"
      " libeigen3-dev libhowardhinnant-date-dev libprotozero-dev libyaml-cpp-dev nlohmann-json3-dev zlib1g-dev python3-dev\n"
  )
endif()
string(REGEX MATCH "^3\\.[0-9]+" NS3_VER "${ns3_VERSION}")

include(cmake/installed-ns3.cmake)
dml_drop_missing_ns3_includes()
foreach(module core network internet applications point-to-point traffic-control)
  dml_name_ns3_target(${module} lib${module})
endforeach()
find_path(DML_NS3_INCLUDE_DIR ns3/simulator.h HINTS ${PACKAGE_PREFIX_DIR}/include REQUIRED)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
if(NS3_VER VERSION_GREATER_EQUAL 3.46)
  set(CMAKE_CXX_STANDARD 23)
elseif(NS3_VER VERSION_GREATER_EQUAL 3.41)
  set(CMAKE_CXX_STANDARD 20)
else()
  set(CMAKE_CXX_STANDARD 17)
endif()
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()

add_compile_options(-Wall -Wextra -ffp-contract=off -fno-semantic-interposition)
if(DML_WERROR)
  add_compile_options(-Werror)
endif()
if(DML_SANITIZE)
  # The tests' own code is left as it is, so that ccache has it from the main build.
  set(dml_sanitizers -Og -fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # ns-3 shifts a negative Time left to convert it, which g++ and C++20 define.
  list(APPEND dml_sanitizers -fno-sanitize=shift-base)
  # These checks take a third of the compile time, and AddressSanitizer stops at a bad access anyway.
  list(APPEND dml_sanitizers -fno-sanitize=null,alignment,object-size,pointer-overflow)
  add_link_options(-fsanitize=address,undefined)
  # Only in the unit that handles packets does optimising save more time than it takes.
  set_source_files_properties(
    ${CMAKE_BINARY_DIR}/CMakeFiles/dml.dir/Unity/unity_1_cxx.cxx PROPERTIES COMPILE_OPTIONS -O1
  )
endif()

set(libdml dml)
function(build_lib)
  cmake_parse_arguments(ARG "" LIBNAME "SOURCE_FILES;HEADER_FILES;LIBRARIES_TO_LINK;TEST_SOURCES" ${ARGN})
  add_library(dml SHARED ${ARG_SOURCE_FILES})
  target_link_libraries(dml PUBLIC ${ARG_LIBRARIES_TO_LINK} Threads::Threads)
  target_compile_options(dml PRIVATE ${dml_sanitizers})

  # The same flat folder of headers that ns-3 makes.
  foreach(header ${ARG_HEADER_FILES})
    get_filename_component(name ${header} NAME)
    file(CONFIGURE OUTPUT include/ns3/${name} CONTENT "#include \"${CMAKE_SOURCE_DIR}/${header}\"\n" @ONLY)
  endforeach()
  target_include_directories(dml PUBLIC ${CMAKE_BINARY_DIR}/include)

  # Only ns-3's test.py runs it. It is known here so that the linter sees it.
  add_library(dml-test OBJECT EXCLUDE_FROM_ALL ${ARG_TEST_SOURCES})
  target_link_libraries(dml-test PRIVATE dml)
endfunction()

function(build_lib_example)
  cmake_parse_arguments(ARG "" NAME "SOURCE_FILES;LIBRARIES_TO_LINK" ${ARGN})
  add_executable(${ARG_NAME} ${ARG_SOURCE_FILES})
  target_link_libraries(${ARG_NAME} PRIVATE ${ARG_LIBRARIES_TO_LINK})
endfunction()
