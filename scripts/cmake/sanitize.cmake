# FEYNJIT_SANITIZE. scripts/sanitize sets it, and gives the tests the environment that they then need.

if(NOT FEYNJIT_SANITIZE)
  return()
endif()
if(NOT FEYNJIT_SANITIZE MATCHES "^(address|undefined|address,undefined|thread)$")
  message(FATAL_ERROR "FEYNJIT_SANITIZE: '${FEYNJIT_SANITIZE}' is not address, undefined, address,undefined or thread")
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  message(FATAL_ERROR "FEYNJIT_SANITIZE needs g++, whose shared runtime also serves Python and gfortran")
endif()

# vptr would take a class that a plug-in and the program each hide for two classes.
set(sanitizers -fsanitize=${FEYNJIT_SANITIZE} -fno-sanitize=vptr -fno-sanitize-recover=all)
add_compile_options(${sanitizers} $<$<CONFIG:Release>:-O1> -g1 -fno-omit-frame-pointer)
add_link_options(${sanitizers})
# The first checks indices that stay within an allocation. The second is for tests that cannot run so.
add_compile_definitions(_GLIBCXX_ASSERTIONS FEYNJIT_SANITIZE)
