# Each file here is one cmocka program, shmem-NAME. Each under programs/ is an ordinary OpenSHMEM
# program for them to launch, with support/launch.h.

file(GLOB test_sources CONFIGURE_DEPENDS *.c)
file(GLOB program_sources CONFIGURE_DEPENDS programs/*.c)

add_custom_target(shmem-programs)
add_dependencies(shmem-programs fanout_shmem fanout-oshrun)

function(add_shmem_program name source)
  set(program shmem-program-${name})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE fanout_shmem Threads::Threads m)
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  set_target_properties(${program} PROPERTIES C_VISIBILITY_PRESET default)
  # Their macros make thousands of loops, which take long to optimise.
  target_compile_options(${program} PRIVATE -O0 -g1)
  set_target_properties(${program} PROPERTIES OUTPUT_NAME ${name}
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)
  add_dependencies(shmem-programs ${program})
endfunction()

foreach(source IN LISTS program_sources)
  get_filename_component(name ${source} NAME_WE)
  add_shmem_program(${name} ${source})
endforeach()

# With libfanout after the OpenSHMEM library, and before it.
target_link_libraries(shmem-program-library PRIVATE fanout_library)
add_shmem_program(library_first programs/library.c)
set_target_properties(shmem-program-library_first PROPERTIES
                      LINK_LIBRARIES "fanout_library;fanout_shmem")

target_link_options(shmem-program-memory PRIVATE -pie)
add_shmem_program(memory_without_pie programs/memory.c)
set_target_properties(shmem-program-memory_without_pie PROPERTIES POSITION_INDEPENDENT_CODE OFF
                      COMPILE_FLAGS -fno-pie LINK_FLAGS -no-pie)

foreach(source IN LISTS test_sources)
  get_filename_component(name ${source} NAME_WE)
  set(test shmem-${name})
  fanout_program(${test} ${source})
  target_link_libraries(${test} PRIVATE test_support)
  set_target_properties(${test} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  add_dependencies(${test} shmem-programs)
  add_cmocka_tests(${test} ${source} LABELS shmem)
endforeach()

add_shmem_program(shmem_sum ${PROJECT_SOURCE_DIR}/examples/shmem_sum.c)

foreach(test shmem-examples shmem-fortran)
  target_compile_definitions(${test} PRIVATE CMAKE_COMMAND="${CMAKE_COMMAND}")
endforeach()
