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
  # Whether there are large-count and Fortran forms depends on the MPI.
  set(routines MPI_Init MPI_Init_thread MPI_Finalize MPI_Bcast MPI_Reduce MPI_Allreduce MPI_Barrier
      MPI_Allgather MPI_Gather MPI_Scatter MPI_Alltoall MPI_Reduce_scatter_block MPI_Scan MPI_Exscan
      MPI_Allgatherv MPI_Gatherv MPI_Scatterv MPI_Alltoallv MPI_Alltoallw MPI_Reduce_scatter
      MPI_Comm_free MPI_Comm_disconnect MPI_Comm_split MPI_Comm_split_type MPI_Comm_create
      MPI_Comm_create_group MPI_Intercomm_merge MPI_Cart_create MPI_Cart_sub MPI_Graph_create
      MPI_Dist_graph_create MPI_Dist_graph_create_adjacent)
  list(TRANSFORM routines PREPEND P OUTPUT_VARIABLE profiled)
  list(APPEND declared ${routines} ${profiled})
  string(REPLACE ";" "|" in_c "${routines}")
  string(TOLOWER "${in_c}" in_fortran)
  list(FILTER exported EXCLUDE REGEX "^(P?(${in_c})_c|(${in_fortran})_(f08_)?)$")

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
