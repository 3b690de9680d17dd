cmake_minimum_required(VERSION 3.22)
project(compare_partitioners LANGUAGES CXX)

if(STAMPEDE_URL)
  include(FetchContent)
  FetchContent_Declare(stampede GIT_REPOSITORY "${STAMPEDE_URL}" GIT_TAG main)
  FetchContent_MakeAvailable(stampede)
else()
  find_package(stampede 1.0 REQUIRED)
endif()

add_executable(compare_partitioners main.cpp)
target_compile_options(compare_partitioners PRIVATE -Wall -Wextra -Wpedantic -Werror)
target_link_libraries(compare_partitioners PRIVATE stampede::stampede)
