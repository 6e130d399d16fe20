find_package(GTest QUIET)
if(NOT TARGET GTest::gmock)
  message(STATUS "No tests: they need libgtest-dev and libgmock-dev")
  return()
endif()
include(GoogleTest)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *-test.cc support/*.cc)
add_executable(dml-tests ${sources})
target_include_directories(dml-tests PRIVATE support)
target_link_libraries(
  dml-tests PRIVATE ${libdml} ${libapplications} ${libpoint-to-point} GTest::gmock GTest::gtest_main
)
target_compile_definitions(dml-tests PRIVATE DML_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
# The tests' own code need not be fast, and compiles in half the time so.
target_compile_options(dml-tests PRIVATE -O0)
dml_compile_in_units(dml-tests ^[a-h] ^[i-m] "^(n|p|r)")
gtest_discover_tests(dml-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 600)

foreach(example ${dml_examples})
  add_test(NAME Example.${example} COMMAND ${example})
endforeach()

set(plugins aimd fair-rate)
foreach(plugin ${plugins})
  add_library(${plugin} MODULE ../examples/plugins/${plugin}.cc)
  target_link_libraries(${plugin} PRIVATE ${libdml})
endforeach()

add_custom_target(dml-checks DEPENDS dml-tests dml-command ${dml_examples} ${plugins})

if(DML_PYTHON)
  add_executable(dml-twin python/dml-twin.cc)
  target_link_libraries(dml-twin PRIVATE ${libdml})
  add_dependencies(dml-checks dml-python dml-twin)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py python/torch_test_*.py)
  foreach(file ${python_tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME Python.${name} COMMAND ${Python_EXECUTABLE} -m pytest -q ${file})
    # The cost starts these long tests first, so that the short ones fill the end of the run.
    set_tests_properties(Python.${name} PROPERTIES LABELS python TIMEOUT 600 COST 10)
    if(name MATCHES ^torch_)
      set_property(TEST Python.${name} APPEND PROPERTY LABELS torch)
    endif()
  endforeach()
endif()
