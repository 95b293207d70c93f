include(${CMAKE_CURRENT_LIST_DIR}/boost.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/ctisel-targets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/built_target.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/proof.cmake)
