# `./dev bench` builds and runs these. None is part of `all`.

add_executable(stampede_bench EXCLUDE_FROM_ALL ../support/files.cpp ../studies/random_scenario.cpp)
stampede_sources(stampede_bench goals)
target_link_libraries(stampede_bench PRIVATE stampede_core Boost::headers fmt::fmt)
target_compile_definitions(stampede_bench PRIVATE STAMPEDE_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                                  STAMPEDE_PROGRAM="$<TARGET_FILE:stampede_program>")
add_dependencies(stampede_bench stampede_program)

# Builds a folder as a program for stampede_bench to run. The macro STAMPEDE_BENCH_<FOLDER> is its path, or is
# empty if the program is not available.
function(stampede_bench_program folder available)
  set(path "")
  if(available)
    add_executable(stampede_bench_${folder} EXCLUDE_FROM_ALL)
    stampede_sources(stampede_bench_${folder} ${folder})
    target_link_libraries(stampede_bench_${folder} PRIVATE ${ARGN})
    add_dependencies(stampede_bench stampede_bench_${folder})
    set(path "$<TARGET_FILE:stampede_bench_${folder}>")
  endif()
  string(TOUPPER ${folder} name)
  target_compile_definitions(stampede_bench PRIVATE STAMPEDE_BENCH_${name}="${path}")
endfunction()

stampede_bench_program(textbook TRUE)

find_package(benchmark QUIET)
stampede_bench_program(parts "${benchmark_FOUND}" stampede_core benchmark::benchmark fmt::fmt)

find_library(ns3_core ns3-core NO_CACHE)
stampede_bench_program(ns3 "${ns3_core}" ${ns3_core})
