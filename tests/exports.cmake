# Checks that LIBRARY exports the functions that its headers declare, and no more. KIND says which
# library it is: core, mpi or shmem. NM and CC are the tools.
cmake_minimum_required(VERSION 3.16)

get_filename_component(root "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)

function(output_of result)
  execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output RESULT_VARIABLE status)
  if(NOT status EQUAL 0 OR NOT output)
    message(FATAL_ERROR "got nothing from: ${ARGN}")
  endif()
  set(${result} "${output}" PARENT_SCOPE)
endfunction()

# Adds to `declared` each function whose declaration in `text` starts with `mark`.
function(add_declared text mark)
  string(REGEX MATCHALL "${mark} [^(;]*\\(" names "${text}")
  list(TRANSFORM names REPLACE "^.*[ *\n]([a-z0-9_]+) *\\($" "\\1")
  set(declared ${declared} ${names} PARENT_SCOPE)
endfunction()

output_of(symbols "${NM}" --dynamic --defined-only --format=posix "${LIBRARY}")
string(REGEX MATCHALL "[^\n]+" exported "${symbols}")
list(TRANSFORM exported REPLACE " .*" "")
# The linker's and the sanitizers' own.
list(FILTER exported EXCLUDE REGEX "^(__.*|_init|_fini|_edata|_end|_bss_end__)$")

file(GLOB headers "${root}/include/fanout/*.h")
if(NOT KIND STREQUAL "mpi")
  list(FILTER headers EXCLUDE REGEX "/mpi\\.h$")
endif()
if(NOT KIND STREQUAL "core")
  list(FILTER headers EXCLUDE REGEX "/recording\\.h$")
endif()
foreach(header IN LISTS headers)
  file(READ "${header}" text)
  add_declared("${text}" "\nFO_API")
endforeach()

if(KIND STREQUAL "mpi")
  # Whether there are large-count, persistent and Fortran forms depends on the MPI.
  set(collectives Bcast Reduce Allreduce Barrier Allgather Gather Scatter Alltoall Scan Exscan
      Reduce_scatter_block Allgatherv Gatherv Scatterv Alltoallv Alltoallw Reduce_scatter)
  string(TOLOWER "${collectives}" nonblocking)
  list(TRANSFORM nonblocking PREPEND I)
  set(routines ${collectives} ${nonblocking} Init Init_thread Finalize Comm_free Comm_disconnect Op_free
      Wait Waitall Waitany Waitsome Test Testall Testany Testsome Start Startall Request_free
      Request_get_status Comm_split Comm_split_type Comm_create Comm_create_group Intercomm_merge
      Cart_create Cart_sub Graph_create Dist_graph_create Dist_graph_create_adjacent Comm_dup
      Comm_dup_with_info Comm_idup)
  list(TRANSFORM routines PREPEND MPI_)
  list(TRANSFORM routines PREPEND P OUTPUT_VARIABLE profiled)
  list(APPEND declared ${routines} ${profiled})
  string(REPLACE ";" "|" in_c "${routines}")
  string(REPLACE ";" "|" persistent "${collectives}")
  set(persistent "MPIX?_(${persistent})_init")
  list(FILTER exported EXCLUDE REGEX "^P?(${persistent}|MPI_Request_get_status_(all|any|some))$")
  string(APPEND in_c "|${persistent}")
  string(TOLOWER "${in_c}" in_fortran)
  list(FILTER exported EXCLUDE REGEX "^(P?(${in_c})_c|(${in_fortran})_(f08_)?)$")

  list(FILTER exported EXCLUDE REGEX "^P?MPI_Comm_(idup_with_info|create_from_group)$")

  # A symbol that the linker resolved would make the drop-in depend on one MPI library.
  output_of(undefined "${NM}" --dynamic --undefined-only "${LIBRARY}")
  if(undefined MATCHES " (P?MPI[A-Z]?_|ompi_|OMPI_|mpi_)[^\n]*")
    message(SEND_ERROR "not looked up at run time:${CMAKE_MATCH_0}")
  endif()
elseif(KIND STREQUAL "shmem")
  set(folder "${root}/compat/shmem/include")
  output_of(text "${CC}" -E -P -include "${folder}/shmemx.h" "${folder}/pshmem.h")
  string(REPLACE "__attribute__((__noreturn__))" "" text "${text}")
  add_declared("${text}" "__visibility__\\(\"default\"\\)\\)\\)")

  # No header declares the Fortran subroutines, but each comes with its profiling name.
  set(fortran ${exported})
  list(FILTER fortran INCLUDE REGEX "^(shmem_.*|shp.*|start_pes|my_pe|num_pes)_$")
  list(APPEND declared shmem_init_ ${fortran})
  list(TRANSFORM fortran PREPEND p)
  list(APPEND declared ${fortran})
endif()

set(missing ${declared})
list(REMOVE_ITEM missing "" ${exported})
list(REMOVE_ITEM exported "" ${declared})
if(missing)
  message(SEND_ERROR "declared but not exported: ${missing}")
endif()
if(exported)
  message(SEND_ERROR "exported but not declared: ${exported}")
endif()
