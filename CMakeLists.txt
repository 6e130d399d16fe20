# Serves two uses: as contrib/dml inside an ns-3 tree, and alone against an installed ns-3.

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.18)
  project(dml LANGUAGES C CXX)
  include(cmake/standalone.cmake)
endif()

get_filename_component(dml_folder_name ${CMAKE_CURRENT_SOURCE_DIR} NAME)
if(NOT dml_standalone AND NOT dml_folder_name STREQUAL "dml")
  message(FATAL_ERROR "ns-3 names a module after its folder: rename ${dml_folder_name} to dml.")
endif()

include(cmake/lists.cmake)
include(cmake/unity.cmake)
include(cmake/dependencies.cmake)
if(dml_missing_packages)
  return()
endif()

dml_list_files(cc dml_sources)
dml_list_files(h dml_headers)
set(dml_version 0.1.0)
set_source_files_properties(
  model/base/dml-version.cc
  PROPERTIES COMPILE_DEFINITIONS "DML_VERSION=\"${dml_version}\";DML_NS3_VERSION=\"${NS3_VER}\""
             SKIP_UNITY_BUILD_INCLUSION ON
)

# ns-3 finds a module's dependencies by searching this file for their variables.
build_lib(
  LIBNAME dml
  SOURCE_FILES ${dml_sources}
  HEADER_FILES ${dml_headers}
  LIBRARIES_TO_LINK ${libcore} ${libnetwork} ${libinternet} ${libtraffic-control}
                    ${dml_third_party_files} ${CMAKE_DL_LIBS}
  TEST_SOURCES test/dml-test-suite.cc
)
# Through ns-3.42 a module's sources compile in an object library of their own.
set(dml_compiled ${libdml})
if(TARGET ${libdml}-obj)
  set(dml_compiled ${libdml}-obj)
endif()
foreach(target ${libdml} ${dml_compiled})
  target_include_directories(${target} SYSTEM PUBLIC ${dml_third_party_includes})
endforeach()
# Without fused multiply-add, results do not depend on the processor.
target_compile_options(${dml_compiled} PRIVATE -ffp-contract=off)
# Its own copies of inline functions, which a user's program may have compiled otherwise.
target_link_options(${libdml} PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-Bsymbolic-functions>)
dml_compile_in_units(
  ${dml_compiled} "^model/(base|topology|fabric|host|transport|algorithms/(congestion|routing))/"
  "^model/(algorithms|papers)/" ^model/ ^helper/input/
)

if(NOT SKBUILD)
  include(cmake/install.cmake)
endif()
if(dml_standalone)
  add_subdirectory(utils)
  if(DML_PYTHON)
    add_subdirectory(python)
  endif()
endif()
if(dml_standalone AND NOT SKBUILD)
  add_subdirectory(examples)
  enable_testing()
  add_subdirectory(test)
  add_subdirectory(test/fuzz)
endif()
