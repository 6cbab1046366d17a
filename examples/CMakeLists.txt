# A project that uses fanout. Try it:
#   cmake -S examples -B build-examples -DCMAKE_PREFIX_PATH=PREFIX && cmake --build build-examples
cmake_minimum_required(VERSION 3.16)
project(fanout_examples LANGUAGES C)

# FetchContent gives the same targets.
if(NOT TARGET fanout::fanout)
  find_package(fanout 0.1 REQUIRED)
endif()

add_executable(operator operator.c)
target_link_libraries(operator PRIVATE fanout::fanout)

add_executable(tree_search tree_search.c)
target_link_libraries(tree_search PRIVATE fanout::fanout)

add_executable(shmem_sum shmem_sum.c)
target_link_libraries(shmem_sum PRIVATE fanout::shmem)

if(TARGET fanout::mpi)
  add_executable(plan plan.c)
  target_link_libraries(plan PRIVATE fanout::mpi)
endif()

# A plug-in, mytree.so, which is verified each time it is built.
add_library(mytree MODULE mytree.c)
target_link_libraries(mytree PRIVATE fanout::headers)
set_target_properties(mytree PROPERTIES PREFIX "")
add_custom_command(TARGET mytree POST_BUILD VERBATIM
                   COMMAND fanout::command verify --algorithms $<TARGET_FILE:mytree> --pes 1..8)
