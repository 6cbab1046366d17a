# The stand-ins for Adapteva's two libraries, under their names. Neither brings the other, as in
# release 2016.3 when it is linked --as-needed.

# From an archive the linker takes only the emulator and what it needs.
add_library(fanout_archive STATIC)
target_link_libraries(fanout_archive PRIVATE fanout_objects)

add_library(e-loader SHARED loader.c)
add_library(e-hal SHARED hal.c)
target_link_libraries(e-hal PRIVATE fanout_backends fanout_archive m)
target_link_options(e-hal PRIVATE LINKER:--exclude-libs,ALL)
add_dependencies(e-hal e-loader)
foreach(library e-loader e-hal)
  target_include_directories(${library} PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include)
  target_compile_definitions(${library} PRIVATE _GNU_SOURCE)
  set_target_properties(${library} PROPERTIES SOVERSION 0
                        LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
