# Each file here is one cmocka program, which is built and run once for each MPI, as LIBRARY-NAME.
# Each under programs/ is an ordinary MPI program for them to launch; linked_* also link the
# drop-in. The tests are told:
#   MPI_LIBRARY   "openmpi" or "mpich", which stands for its derivatives too
#   MPI_BUILD     the folder with that library's bin/fanout, lib/ and programs/
#   MPI_LAUNCHER  a script that takes `-n N PROGRAM`, and stays on the loopback interface
#   MPI_FORTRAN   its Fortran compiler, and OTHER_MPI_BUILD the other MPI's folder; either may be ""
#   MPI_COMPILER  the first library's mpicc

file(GLOB test_sources CONFIGURE_DEPENDS *.c)
file(GLOB program_sources CONFIGURE_DEPENDS programs/*.c)

add_library(keep_modules MODULE support/keep_modules.c)
set_target_properties(keep_modules PROPERTIES COMPILE_OPTIONS -fno-sanitize=all
                      LINK_OPTIONS -fno-sanitize=all
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_library(faulty_reduce MODULE support/faulty_reduce.c)
set_target_properties(faulty_reduce PROPERTIES COMPILE_OPTIONS -fno-sanitize=all
                      LINK_OPTIONS -fno-sanitize=all C_VISIBILITY_PRESET default
                      LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

function(add_mpi_program library name source linked)
  set(program ${library}-program-${name})
  add_executable(${program} ${source})
  target_link_libraries(${program} PRIVATE ${linked} Threads::Threads m ${CMAKE_DL_LIBS})
  target_compile_definitions(${program} PRIVATE _GNU_SOURCE)
  set_target_properties(${program} PROPERTIES OUTPUT_NAME ${name})
  add_dependencies(${library}-programs ${program})
endfunction()

# A library for the programs to load, as lib`name`.so beside them.
function(add_mpi_module library name source linked)
  set(module ${library}-module-${name})
  add_library(${module} MODULE ${source})
  target_link_libraries(${module} PRIVATE ${linked} ${CMAKE_DL_LIBS} m)
  target_compile_definitions(${module} PRIVATE _GNU_SOURCE ${ARGN})
  set_target_properties(${module} PROPERTIES OUTPUT_NAME ${name} C_VISIBILITY_PRESET default
                        COMPILE_OPTIONS -fno-sanitize=all LINK_OPTIONS -fno-sanitize=all
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
  add_dependencies(${library}-programs ${module})
endfunction()

function(add_mpi_tests library mpi launcher folder suffix other_folder)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${folder}/programs)
  configure_file(support/launch.in ${folder}/mpi-launch @ONLY)
  add_custom_target(${library}-programs)
  add_dependencies(${library}-programs fanout${suffix} fanout_mpi${suffix} keep_modules
                   faulty_reduce fanout_library)

  foreach(source IN LISTS program_sources)
    get_filename_component(name ${source} NAME_WE)
    if(name MATCHES "^linked_")
      add_mpi_program(${library} ${name} ${source} fanout_mpi${suffix})
    elseif(name STREQUAL "indirect")
      add_mpi_program(${library} ${name} ${source} "")
    else()
      add_mpi_program(${library} ${name} ${source} ${mpi})
    endif()
  endforeach()
  target_link_libraries(${library}-program-linked_library PRIVATE fanout_library)
  add_mpi_program(${library} linked_calls programs/calls.c fanout_mpi${suffix})
  add_mpi_program(${library} plan ${PROJECT_SOURCE_DIR}/examples/plan.c fanout_mpi${suffix})
  add_mpi_program(${library} heat ${PROJECT_SOURCE_DIR}/examples/heat.c ${mpi})
  add_mpi_module(${library} calls programs/calls.c ${mpi})
  add_mpi_module(${library} counting_tool support/counting_tool.c ${mpi})
  add_mpi_module(${library} waiting_tool support/waiting_tool.c ${mpi})
  add_mpi_module(${library} yama support/yama.c "")
  add_mpi_module(${library} mpi_abi support/impostor.c "" STANDARD_ABI)
  add_mpi_module(${library} cuda support/impostor.c "")
  set_target_properties(${library}-module-cuda PROPERTIES SUFFIX .so.1)
  # Its macros make thousands of loops, which take long to optimise and to instrument.
  target_compile_options(${library}-program-operators PRIVATE -O0 -g0 -fno-sanitize=undefined)

  add_exports_test(${library}-exports fanout_mpi${suffix} mpi)

  string(REGEX REPLACE "mpi(exec|run)([^/]*)$" "mpifort\\2" fortran "${launcher}")
  find_program(GFORTRAN gfortran)
  if(NOT GFORTRAN OR NOT fortran MATCHES mpifort OR NOT EXISTS "${fortran}")
    set(fortran "")
  endif()

  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  foreach(source IN LISTS test_sources)
    get_filename_component(name ${source} NAME_WE)
    set(test ${library}-${name})
    fanout_program(${test} ${source})
    target_link_libraries(${test} PRIVATE test_support)
    target_compile_definitions(${test} PRIVATE MPI_LIBRARY="${library}" MPI_BUILD="${folder}"
                               MPI_LAUNCHER="${folder}/mpi-launch" MPI_FORTRAN="${fortran}"
                               OTHER_MPI_BUILD="${other_folder}" MPI_COMPILER="${MPI_C_COMPILER}")
    add_dependencies(${test} ${library}-programs)
    add_cmocka_tests(${test} ${source} LABELS mpi
                     ENVIRONMENT FANOUT_UNDER_TEST=${folder}/bin/fanout)
  endforeach()
endfunction()

if(FANOUT_MPI_IS_OPEN_MPI)
  set(first openmpi)
  set(second mpich)
  set(second_package mpich)
else()
  set(first mpich)
  set(second openmpi)
  set(second_package ompi-c)
endif()

# Debian installs the two side by side. Only the parts that link MPI are compiled again.
pkg_check_modules(SECOND_MPI QUIET IMPORTED_TARGET ${second_package})
find_program(SECOND_MPIEXEC mpiexec.${second})
if(SECOND_MPI_FOUND AND SECOND_MPIEXEC)
  set(folder ${PROJECT_BINARY_DIR}/${second})
  fanout_mpi_parts(PkgConfig::SECOND_MPI "${SECOND_MPI_LINK_LIBRARIES}" ${folder} -${second})
  fanout_program(fanout-${second} ${PROJECT_SOURCE_DIR}/runners/main.c)
  set_target_properties(fanout-${second} PROPERTIES OUTPUT_NAME fanout
                        RUNTIME_OUTPUT_DIRECTORY ${folder}/bin)
  add_dependencies(fanout-${second} fanout-mpi-worker-${second})
  add_mpi_tests(${second} PkgConfig::SECOND_MPI ${SECOND_MPIEXEC} ${folder} -${second}
                ${PROJECT_BINARY_DIR})
else()
  set(folder "")
  message(STATUS "The MPI tests run on ${first} alone: ${second} was not found")
  add_skipped_test(${second} "${second} is not installed")
endif()
add_mpi_tests(${first} MPI::MPI_C "${MPIEXEC_EXECUTABLE}" ${PROJECT_BINARY_DIR} "" "${folder}")
