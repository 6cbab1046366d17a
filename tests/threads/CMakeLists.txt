# unit/shm_stress.c and the engine under ThreadSanitizer. Only .ci/check-threads builds it.

# The rest of the library runs before the threads start, so its usual objects will do. As an
# archive it gives only what the instrumented objects lack.
add_library(threads_rest STATIC)
target_link_libraries(threads_rest PRIVATE fanout_objects)

file(GLOB shm_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/*.c
     ${PROJECT_SOURCE_DIR}/engine/shm/*.c)
add_library(threads_watched OBJECT ${shm_sources} ../unit/shm_stress.c ../support/thread_team.c
            ../support/rendezvous.c)
target_link_libraries(threads_watched PUBLIC test_support)
set_target_properties(threads_watched PROPERTIES EXPORT_COMPILE_COMMANDS OFF) # linted elsewhere

# The sanitizer sees neither a memcpy that was expanded in line, nor SSE2's streaming stores.
target_compile_options(threads_watched PUBLIC -fsanitize=thread -fno-builtin
                       PRIVATE -U__SSE2__ -include ${CMAKE_CURRENT_SOURCE_DIR}/meddling.h)
target_compile_definitions(threads_watched PRIVATE process_vm_readv=visible_readv
                           process_vm_writev=visible_writev)

add_executable(threads-stress meddling.c)
target_link_libraries(threads-stress PRIVATE threads_watched test_support threads_rest fanout_internal)
target_link_options(threads-stress PRIVATE -fsanitize=thread)
set_target_properties(threads-stress PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# unit/api_threads.c without locks, for a build that has ThreadSanitizer throughout.
fanout_program(threads-unlocked ../unit/api_threads.c unlocked.c)
target_link_libraries(threads-unlocked PRIVATE test_support)
target_link_options(threads-unlocked PRIVATE
                    LINKER:--wrap=pthread_mutex_lock,--wrap=pthread_mutex_unlock)
set_target_properties(threads-unlocked PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(threads-unlocked unit-api_threads)
