# Generates a source that defines `const embedded NAME` with the bytes of the files that the further
# arguments name, one after another. Appends the source to the list `sources`.
function(fanout_embed name sources)
  set(bytes "")
  foreach(path IN LISTS ARGN)
    file(READ ${path} part HEX)
    string(APPEND bytes "${part}")
  endforeach()
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${bytes}")
  set(source ${PROJECT_BINARY_DIR}/generated/${name}.c)
  file(GENERATE OUTPUT ${source} CONTENT "#include \"base/embedded.h\"\n
static const unsigned char BYTES[] = {${bytes}};\n
const embedded ${name} = {BYTES, sizeof BYTES};\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${sources} ${${sources}} ${source} PARENT_SCOPE)
endfunction()

# Embeds each NAME.css under report/ as NAME_css, and appends the sources to the list `sources`.
function(fanout_embed_styles sources)
  file(GLOB_RECURSE paths CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/report/*.css)
  foreach(path IN LISTS paths)
    get_filename_component(name ${path} NAME_WE)
    fanout_embed(${name}_css ${sources} ${path})
  endforeach()
  set(${sources} ${${sources}} PARENT_SCOPE)
endfunction()
