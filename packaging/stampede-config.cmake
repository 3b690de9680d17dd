include("${CMAKE_CURRENT_LIST_DIR}/stampede-targets.cmake")
