# Sources are compiled in units of a folder or more. That makes a clean build several times quicker, and it means
# that file-local names must differ within a unit. Each of these lists is one unit, and so is any other folder.
set(STAMPEDE_UNITS request_path setup base results studies inputs)
# Every request runs through these folders, so calls are inlined across them.
set(STAMPEDE_UNIT_request_path sim workloads workloads/keys models models/application models/cache models/client
    models/client/layers models/cluster models/database models/hot_keys models/recording models/store models/store/items)
set(STAMPEDE_UNIT_setup models/analytic models/backend models/control models/options models/rebalance
    models/store/eviction models/warm_start)
set(STAMPEDE_UNIT_base base base/table workloads/dashboard workloads/trace)
set(STAMPEDE_UNIT_results results results/comparison results/files results/judgement results/report results/summary
    results/text)
set(STAMPEDE_UNIT_studies studies/compare studies/estimate studies/fit studies/forecast studies/plan studies/run)
set(STAMPEDE_UNIT_inputs describe import)

# Adds every source file under the given folders to a target, with the project's compiler settings.
function(stampede_sources target)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp")
    foreach(source IN LISTS sources)
      cmake_path(GET source PARENT_PATH parent)
      file(RELATIVE_PATH group "${PROJECT_SOURCE_DIR}" "${parent}")
      foreach(unit IN LISTS STAMPEDE_UNITS)
        if(group IN_LIST STAMPEDE_UNIT_${unit})
          set(group ${unit})
        endif()
      endforeach()
      string(MAKE_C_IDENTIFIER "${group}" group)
      set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
    endforeach()
    target_sources(${target} PRIVATE ${sources})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP CXX_EXTENSIONS OFF)
  target_compile_features(${target} PRIVATE cxx_std_20)
  target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
  # Without contraction, floating point gives the same bits on every processor, which placement relies on.
  target_compile_options(${target} PRIVATE
    -ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Wno-missing-field-initializers $<$<BOOL:${STAMPEDE_WERROR}>:-Werror>
    # GCC 12 sees overlaps inside std::string (its bug 105651), and takes a unity build's sources for headers.
    $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict -Wno-subobject-linkage>
    # In an unoptimized build, fmt 9's pragmas leave __OPTIMIZE__ defined, and Eigen then fails to compile.
    "$<$<NOT:$<CONFIG:Release,RelWithDebInfo,MinSizeRel>>:-DFMT_GCC_PRAGMA(text)=>")
endfunction()

# Lowers a release build's level of optimization, so that it compiles sooner. Level 3 makes the engine no faster
# than level 2, and level 1 is enough for the rest. At level 1, GCC 12 sees false overruns inside std::string.
function(stampede_optimize target level)
  set(flags -O${level} $<$<AND:$<CXX_COMPILER_ID:GNU>,$<EQUAL:${level},1>>:-Wno-array-bounds>)
  target_compile_options(${target} PRIVATE "$<$<CONFIG:Release,RelWithDebInfo>:${flags}>")
endfunction()
