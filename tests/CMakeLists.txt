find_package(Catch2 REQUIRED)

add_executable(stampede_tests)
stampede_sources(stampede_tests support base sim workloads models results scenario describe import studies cli examples
                 library compatibility docs)
target_link_libraries(stampede_tests PRIVATE stampede_core stampede::stampede Catch2::Catch2WithMain ${STAMPEDE_DEPENDENCIES})
target_compile_definitions(stampede_tests PRIVATE STAMPEDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  STAMPEDE_PROGRAM="$<TARGET_FILE:stampede_program>")
add_dependencies(stampede_tests stampede_program)
# The time goes in the code under test, so the tests themselves are compiled the quick way.
target_compile_options(stampede_tests PRIVATE -O0)
target_precompile_headers(stampede_tests PRIVATE ../cmake/precompiled.hpp support/catch.hpp)
set_target_properties(stampede_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")

add_subdirectory(bench)
add_subdirectory(each_file)
add_subdirectory(fuzz)

include(Catch)
# The tag [release] marks the long statistical tests, which would take too long under a sanitizer.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  catch_discover_tests(stampede_tests TEST_SPEC "~[release]~[.]")
else()
  catch_discover_tests(stampede_tests)
  add_subdirectory(install)
  add_subdirectory(results/report/browser)
endif()
