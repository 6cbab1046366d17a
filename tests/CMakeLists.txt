# Each file under unit/ and command/ is one cmocka program, and one test of CTest's.
# Add every test through add_fanout_test, which gives it its timeout.

pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# On a first run CTest knows no times, and a long test that starts last leaves the other cores idle.
set(long_tests "-(dropin_[a-z]+|sweep[a-z_]*|matrix|shm_[a-z]+|bound|trees|fit|docs|settings)$|-docs[.]")
set(skip_mark "\\[  SKIPPED \\]")

function(add_fanout_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 900)
  if(name MATCHES "${long_tests}")
    set_tests_properties(${name} PROPERTIES COST 100)
  endif()
endfunction()

# Stands for tests that this build cannot have.
function(add_skipped_test name reason)
  add_fanout_test(${name} ${CMAKE_COMMAND} -E echo "Skipped because ${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_REGULAR_EXPRESSION "Skipped because")
endfunction()

# Adds PROGRAM.CASE for each skippable_test in the source, and PROGRAM for all its other cases.
function(add_cmocka_tests program source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "LABELS;ENVIRONMENT")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} text)
  string(REGEX MATCHALL "skippable_test[(][^)]+" cases "${text}")
  list(TRANSFORM cases REPLACE ".*[( \n]" "")
  set(none_ran " 0 test[(]s[)] run")
  foreach(case IN LISTS cases)
    add_fanout_test(${program}.${case} ${program})
    set_tests_properties(${program}.${case} PROPERTIES LABELS "${arg_LABELS}"
                         ENVIRONMENT "FANOUT_TEST_ONLY=skippable ${case};${arg_ENVIRONMENT}"
                         SKIP_REGULAR_EXPRESSION "Skipped because .*${skip_mark}"
                         FAIL_REGULAR_EXPRESSION "${skip_mark};${none_ran}")
  endforeach()
  if(NOT cases OR text MATCHES "cmocka_unit_test|test_in_folder")
    add_fanout_test(${program} ${program})
    set_tests_properties(${program} PROPERTIES LABELS "${arg_LABELS}"
                         ENVIRONMENT "FANOUT_TEST_EXCEPT=skippable *;${arg_ENVIRONMENT}"
                         FAIL_REGULAR_EXPRESSION "${skip_mark};${none_ran}")
  endif()
endfunction()

file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
fanout_embed(cases_image support_sources ${CMAKE_CURRENT_SOURCE_DIR}/epiphany/cases/cases.elf)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
# Programs that the tests compile need the libraries' sanitizers.
string(REGEX REPLACE "^(.+)$" "-fsanitize=\\1" sanitize_flag "${FANOUT_SANITIZE}")
target_compile_definitions(test_support PUBLIC _GNU_SOURCE SANITIZE_FLAG="${sanitize_flag}"
                           FANOUT_SOURCE="${PROJECT_SOURCE_DIR}"
                           FANOUT_BUILD="${PROJECT_BINARY_DIR}")
target_link_libraries(test_support PUBLIC PkgConfig::CMOCKA fanout_runners)

file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c command/*.c)
foreach(source IN LISTS test_sources)
  string(REGEX REPLACE "^(.*)/(.*)\\.c$" "\\1-\\2" name ${source})
  fanout_program(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  if(source MATCHES "^command/")
    add_dependencies(${name} fanout)
  endif()
  add_cmocka_tests(${name} ${source})
endforeach()

fanout_program(fanout-corrupting ../runners/main.c corrupting.c)
target_link_options(fanout-corrupting PRIVATE LINKER:--wrap=coll_run)
set_target_properties(fanout-corrupting PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(command-corruption fanout-corrupting)

fanout_program(fanout-stalling ../runners/main.c stalling.c)
target_link_options(fanout-stalling PRIVATE
                    LINKER:--wrap=coll_run,--wrap=sim_run,--wrap=driver_sample)
set_target_properties(fanout-stalling PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(command-resume fanout-stalling)

fanout_program(fanout-other-board ../runners/main.c other_board.c)
target_link_options(fanout-other-board PRIVATE LINKER:--wrap=board_open)
set_target_properties(fanout-other-board PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_dependencies(command-calibrate fanout-other-board)

function(add_exports_test name library kind)
  add_fanout_test(${name} ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:${library}> -DKIND=${kind}
                  -DNM=${CMAKE_NM} -DCC=${CMAKE_C_COMPILER}
                  -P ${PROJECT_SOURCE_DIR}/tests/exports.cmake)
endfunction()

add_subdirectory(e-hal)
add_dependencies(unit-board e-hal)
add_dependencies(command-board e-hal)

# For the warnings and the linter too. .ci/check-install runs them from an installation.
foreach(name operator tree_search)
  add_executable(example-${name} ../examples/${name}.c)
  target_link_libraries(example-${name} PRIVATE fanout::fanout)
  set_target_properties(example-${name} PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
add_dependencies(command-library example-tree_search)

add_subdirectory(fuzz)
add_subdirectory(shmem)
add_subdirectory(threads EXCLUDE_FROM_ALL)

if(TARGET fanout_mpi)
  add_subdirectory(mpi)
else()
  add_skipped_test(mpi "this build has no MPI")
endif()

add_exports_test(exports fanout_library core)
add_exports_test(shmem-exports fanout_shmem shmem)

# Held against the other's headers, each library must fail.
add_exports_test(exports-notice-extra fanout_shmem core)
add_exports_test(exports-notice-missing fanout_library shmem)
set_tests_properties(exports-notice-extra PROPERTIES
                     PASS_REGULAR_EXPRESSION "exported but not declared:.*_my_pe")
set_tests_properties(exports-notice-missing PROPERTIES
                     PASS_REGULAR_EXPRESSION "declared but not exported:.*shmem_ctx_long_put")

add_fanout_test(epiphany-images ${PROJECT_SOURCE_DIR}/scripts/epiphany-images --check)
add_fanout_test(unlisted-skip ${CMAKE_CURRENT_SOURCE_DIR}/unlisted-skip)
