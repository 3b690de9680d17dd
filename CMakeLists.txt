cmake_minimum_required(VERSION 3.22)
project(stampede VERSION 1.2.0 LANGUAGES CXX
        DESCRIPTION "A discrete-event simulator of a sharded cache in front of a database")

option(STAMPEDE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STAMPEDE_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/dependencies.cmake)
include(cmake/report.cmake)
include(cmake/examples.cmake)
include(cmake/targets.cmake)

# The simulation, which is where the time of a run goes.
add_library(stampede_engine OBJECT)
stampede_sources(stampede_engine base sim workloads models)
stampede_optimize(stampede_engine 2)
target_link_libraries(stampede_engine PRIVATE ${STAMPEDE_DEPENDENCIES})
target_precompile_headers(stampede_engine PRIVATE cmake/precompiled.hpp)
set_property(SOURCE base/version.cpp PROPERTY COMPILE_DEFINITIONS STAMPEDE_VERSION="${PROJECT_VERSION}")

# The engine, and all that comes before and after a simulation.
add_library(stampede_core STATIC $<TARGET_OBJECTS:stampede_engine>)
stampede_sources(stampede_core results scenario describe import studies)
stampede_optimize(stampede_core 1)
stampede_embed_report(stampede_core)
target_link_libraries(stampede_core PRIVATE ${STAMPEDE_DEPENDENCIES})
target_precompile_headers(stampede_core PRIVATE cmake/precompiled.hpp)

# The shared library is made of these, and exports none of their names.
set_target_properties(stampede_engine stampede_core PROPERTIES POSITION_INDEPENDENT_CODE ON
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

# A shared library that exports the public header alone keeps our other names and our dependencies to itself.
add_library(stampede_library SHARED)
add_library(stampede::stampede ALIAS stampede_library)
stampede_sources(stampede_library library)
stampede_optimize(stampede_library 1)
target_link_libraries(stampede_library PRIVATE stampede_core fmt::fmt)
target_link_options(stampede_library PRIVATE "LINKER:--version-script=${PROJECT_SOURCE_DIR}/library/exports.map")
target_include_directories(stampede_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>")
target_compile_features(stampede_library INTERFACE cxx_std_17)
set_target_properties(stampede_library PROPERTIES OUTPUT_NAME stampede EXPORT_NAME stampede
                      DEFINE_SYMBOL STAMPEDE_BUILDING_LIBRARY VERSION ${PROJECT_VERSION} SOVERSION 1
                      CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)

add_executable(stampede_program)
stampede_sources(stampede_program cli)
stampede_optimize(stampede_program 1)
target_link_libraries(stampede_program PRIVATE stampede_core Boost::program_options fmt::fmt)
set_target_properties(stampede_program PROPERTIES OUTPUT_NAME stampede)
stampede_embed_examples(stampede_program)
if(NOT PROJECT_IS_TOP_LEVEL)
  set_target_properties(stampede_program PROPERTIES EXCLUDE_FROM_ALL ON)
endif()

include(cmake/install.cmake)

if(STAMPEDE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
