# The parts that link MPI. `libfanout` and the command never do.

# The name by which the dynamic loader knows the one of `libraries` that is the MPI library.
function(fanout_mpi_soname result libraries)
  set(${result} libmpi.so PARENT_SCOPE)
  list(FILTER libraries INCLUDE REGEX "/libmpi(ch|_abi)?\\.so$")
  foreach(library IN LISTS libraries)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${library} OUTPUT_VARIABLE headers)
    if(headers MATCHES "SONAME +([^\n]+)")
      set(${result} ${CMAKE_MATCH_1} PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Builds them against the target `mpi`, whose files are `libraries`, into bin, lib and libexec under
# `folder`. Their targets' names end in `suffix`. The tests call this again for a second MPI.
function(fanout_mpi_parts mpi libraries folder suffix)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${folder}/bin)
  set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${folder}/lib)
  file(GLOB engine_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/engine/mpi/*.c)
  file(GLOB dropin_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/compat/mpi/*.c)
  file(GLOB worker_sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/backends/mpi/worker/*.c)

  set(engine fanout_engine_mpi${suffix})
  add_library(${engine} STATIC ${engine_sources})
  target_link_libraries(${engine} PUBLIC fanout_engine ${mpi})
  fanout_mpi_soname(soname "${libraries}")
  target_compile_definitions(${engine} PRIVATE MPI_SONAME="${soname}")
  fanout_strict(${engine})

  set(dropin fanout_mpi${suffix})
  add_library(${dropin} SHARED ${dropin_sources})
  target_link_libraries(${dropin} PRIVATE fanout_objects fanout_compat ${engine}
                        PUBLIC $<BUILD_INTERFACE:${mpi}> INTERFACE fanout_headers)
  # It refers to no symbol of the MPI library, and so this leaves that out; see engine/mpi/pmpi.h.
  target_link_options(${dropin} PRIVATE LINKER:--as-needed)
  set_target_properties(${dropin} PROPERTIES OUTPUT_NAME fanout-mpi EXPORT_NAME mpi
                        VERSION ${PROJECT_VERSION} SOVERSION 0)
  fanout_strict(${dropin})

  set(worker fanout-mpi-worker${suffix})
  fanout_program(${worker} ${worker_sources})
  target_link_libraries(${worker} PRIVATE ${engine})
  set_target_properties(${worker} PROPERTIES OUTPUT_NAME fanout-mpi-worker
                        RUNTIME_OUTPUT_DIRECTORY ${folder}/libexec/fanout
                        INSTALL_RPATH_USE_LINK_PATH ON)
  fanout_strict(${worker})

  if(FANOUT_BENCHMARKS)
    foreach(name dropin floor habits)
      fanout_program(bench-${name}${suffix} ${PROJECT_SOURCE_DIR}/benchmarks/mpi/${name}.c)
      target_link_libraries(bench-${name}${suffix} PRIVATE ${dropin} ${engine})
      set_target_properties(bench-${name}${suffix} PROPERTIES OUTPUT_NAME bench-${name})
      fanout_strict(bench-${name}${suffix})
    endforeach()
  endif()
  if(FANOUT_BENCHMARKS AND NOT suffix)
    fanout_program(bench-adaptive ${PROJECT_SOURCE_DIR}/benchmarks/mpi/adaptive.c ${dropin_sources})
    target_link_libraries(bench-adaptive PRIVATE ${engine})
    fanout_strict(bench-adaptive)
  endif()
endfunction()

fanout_mpi_parts(MPI::MPI_C "${MPI_C_LIBRARIES}" ${PROJECT_BINARY_DIR} "")
add_library(fanout::mpi ALIAS fanout_mpi)
add_dependencies(fanout fanout-mpi-worker)

# How the command starts the worker, unless the user says.
include(CheckSymbolExists)
set(CMAKE_REQUIRED_LIBRARIES MPI::MPI_C)
check_symbol_exists(OPEN_MPI mpi.h FANOUT_MPI_IS_OPEN_MPI)
unset(CMAKE_REQUIRED_LIBRARIES)
set(launcher mpiexec)
if(MPIEXEC_EXECUTABLE)
  set(launcher "${MPIEXEC_EXECUTABLE}")
endif()
string(JOIN " " launcher "'${launcher}'" ${MPIEXEC_PREFLAGS})
if(FANOUT_MPI_IS_OPEN_MPI)
  string(APPEND launcher " --allow-run-as-root --oversubscribe")
  set(per_node "--map-by ppr:{pes_per_node}:node")
else()
  set(per_node "-ppn {pes_per_node}")
endif()
file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBEXECDIR})
set_property(SOURCE backends/mpi/launcher.c PROPERTY COMPILE_DEFINITIONS
             "MPI_LAUNCHER=\"${launcher}\""
             "MPI_COUNT_FLAG=\"${MPIEXEC_NUMPROC_FLAG}\""
             "MPI_PER_NODE_FLAGS=\"${per_node}\""
             "MPI_INSTALLED_WORKER=\"${installed}/fanout/fanout-mpi-worker\""
             "MPI_BUILT_WORKER=\"../libexec/fanout/fanout-mpi-worker\"")
