# What a template links. It must stay thin, so it takes none of the engine's libraries.
add_library(feynjit_stamped STATIC lost_events.cpp stamp.cpp stamped_process.cpp)
target_include_directories(feynjit_stamped PUBLIC ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/service/include)
target_link_libraries(feynjit_stamped PUBLIC ${CMAKE_DL_LIBS} Threads::Threads)

feynjit_add_library(feynjit_stamp SOURCES make_library.cpp LIBRARIES feynjit_engine feynjit_numbering feynjit_stamped)
target_compile_definitions(feynjit_stamp PRIVATE FEYNJIT_ENGINE_FILE="$<TARGET_SONAME_FILE_NAME:feynjit_capi>")
add_dependencies(feynjit_stamp feynjit_capi)

# feynjit_add_template(name EXPORTS pattern SOURCES ...) makes lib/<name>.template, for make_library.
function(feynjit_add_template name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "EXPORTS" "SOURCES")
  # A module has no soname, so that each copy goes by its own file's name.
  add_library(${name} MODULE ${arg_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "" SUFFIX .template)
  target_link_libraries(${name} PRIVATE feynjit_stamped)
  set(exports ${CMAKE_CURRENT_BINARY_DIR}/${name}.map)
  file(CONFIGURE OUTPUT ${exports} CONTENT "{ global: ${arg_EXPORTS}; local: *; };\n")
  target_link_options(${name} PRIVATE LINKER:--no-undefined LINKER:--version-script=${exports})
  install(TARGETS ${name} LIBRARY DESTINATION lib)
  add_dependencies(feynjit_stamp ${name})
endfunction()
