# A unit hides a missing include, because its files see each other. `./dev lint` therefore has the compiler read
# each source alone, and each header that no source of its own begins with.
set(files "")
foreach(folder base sim workloads models results scenario describe import studies cli library)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.cpp")
  file(GLOB_RECURSE headers CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/${folder}/*.hpp")
  list(TRANSFORM sources REPLACE "cpp$" "hpp" OUTPUT_VARIABLE own_headers)
  list(REMOVE_ITEM headers ${own_headers})
  list(APPEND files ${sources} ${headers})
endforeach()

add_library(stampede_each_file OBJECT EXCLUDE_FROM_ALL ${files})
set_source_files_properties(${files} PROPERTIES LANGUAGE CXX COMPILE_OPTIONS "-fsyntax-only;-w")
set_target_properties(stampede_each_file PROPERTIES EXPORT_COMPILE_COMMANDS OFF CXX_EXTENSIONS OFF
                                                    DISABLE_PRECOMPILE_HEADERS OFF)
target_compile_features(stampede_each_file PRIVATE cxx_std_20)
target_compile_definitions(stampede_each_file PRIVATE STAMPEDE_VERSION="" STAMPEDE_BUILDING_LIBRARY)
target_include_directories(stampede_each_file PRIVATE "${PROJECT_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}/include"
                                                      "${PROJECT_BINARY_DIR}/examples")
target_link_libraries(stampede_each_file PRIVATE ${STAMPEDE_DEPENDENCIES})
target_precompile_headers(stampede_each_file PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp")
