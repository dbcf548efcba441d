# How the folders declare their targets. Each target gets the root as include path, fmt, spdlog and threads.

# feynjit_precompile(target)
# Reuses one precompiled header of the libraries that most files include. A compiler cache can't store such
# compilations, so a build with one goes without.
function(feynjit_precompile target)
  if(CMAKE_CXX_COMPILER_LAUNCHER)
    return()
  endif()
  if(NOT TARGET feynjit_precompiled)
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/precompiled.cpp CONTENT "")
    add_library(feynjit_precompiled OBJECT ${PROJECT_BINARY_DIR}/precompiled.cpp)
    # Linked to feynjit_base, it would wait for that, and all else for it.
    target_include_directories(feynjit_precompiled SYSTEM PRIVATE ${FEYNJIT_FMT_INCLUDE_DIR} ${FEYNJIT_SPDLOG_INCLUDE_DIR})
    target_compile_definitions(feynjit_precompiled PRIVATE $<TARGET_PROPERTY:feynjit_base,COMPILE_DEFINITIONS>)
    target_precompile_headers(feynjit_precompiled PRIVATE
      <algorithm> <complex> <condition_variable> <deque> <filesystem> <fstream> <functional> <list> <map> <numeric>
      <optional> <random> <ranges> <set> <span> <variant>
      <fmt/format.h> <spdlog/spdlog.h>)
  endif()
  target_precompile_headers(${target} REUSE_FROM feynjit_precompiled)
  # A program would get -fPIE, which the header was not compiled with.
  target_compile_options(${target} PRIVATE -fPIC)
endfunction()

# feynjit_add_library(name SOURCES ... [LIBRARIES ...])
function(feynjit_add_library name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_library(${name} STATIC ${arg_SOURCES})
  target_link_libraries(${name} PUBLIC ${arg_LIBRARIES} feynjit_base)
  feynjit_precompile(${name})
endfunction()

# feynjit_add_test(NAME name SOURCES ... [LIBRARIES ...])
# Makes the doctest program bin/test_<name>; a name that already starts with test_ is kept.
function(feynjit_add_test)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "NAME" "SOURCES;LIBRARIES")
  string(REGEX REPLACE "^test_" "" suite ${arg_NAME})
  add_executable(test_${suite} ${arg_SOURCES})
  target_link_libraries(test_${suite} PRIVATE ${arg_LIBRARIES} feynjit_test_support)
  # Assertion macros are slow to optimise, and the work is done in the libraries.
  target_compile_options(test_${suite} PRIVATE $<$<CONFIG:Release>:-O1>)
  feynjit_precompile(test_${suite})
  add_test(NAME ${suite} COMMAND test_${suite})
endfunction()

# feynjit_embed(target FUNCTION name BASE dir FILES ...)
# Defines `std::span<const EmbeddedFile> feynjit::name()` in the target; the user declares it.
# FILES are absolute or relative to BASE, and each is named by its path from BASE.
function(feynjit_embed target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;BASE" "FILES")
  cmake_path(ABSOLUTE_PATH arg_BASE NORMALIZE)
  set(paths)
  foreach(file IN LISTS arg_FILES)
    cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${arg_BASE} NORMALIZE)
    list(APPEND paths ${file})
  endforeach()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${arg_FUNCTION}.cpp)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${arg_FUNCTION} -DBASE=${arg_BASE} "-DPATHS=${paths}" -DOUTPUT=${output}
            -P ${script}
    DEPENDS ${paths} ${script}
    COMMENT "Embedding ${arg_FUNCTION}"
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
endfunction()
