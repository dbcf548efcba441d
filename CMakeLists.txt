cmake_minimum_required(VERSION 3.25)

# LLVM's CMake package runs checks in C.
project(feynjit VERSION 0.1.0 DESCRIPTION "A JIT-compiling matrix element service" LANGUAGES C CXX)

option(FEYNJIT_CPU_JIT "Build the Clang plug-in, which the CPU back end needs" ON)
option(FEYNJIT_MPI "Build the MPI plug-in, if MPI is installed" ON)
option(FEYNJIT_TESTS "Build the tests" ON)
option(FEYNJIT_WERROR "Treat warnings as errors" OFF)
set(FEYNJIT_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

# For a wheel of a finished build: this project then compiles nothing, and installs that one.
set(FEYNJIT_PREBUILT "" CACHE PATH "A build folder to install in place of building")
if(FEYNJIT_PREBUILT)
  install(SCRIPT ${FEYNJIT_PREBUILT}/cmake_install.cmake)
  return()
endif()

include(scripts/cmake/settings.cmake)
include(scripts/cmake/sanitize.cmake)
include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/targets.cmake)

foreach(folder ir/support ir/model ir jit kernels)
  add_subdirectory(${folder})
endforeach()
# stamp defines the function with which umami and madevent make their templates.
foreach(folder
    formats/events formats/lhe formats/numbering
    engine engine/frontend
    tools/check tools/draw tools/ranks tools/reweight tools/tune
    net/http net/protocol net/remote net/server
    hosts/capi hosts/stamp hosts/madevent hosts/umami
    cli)
  add_subdirectory(service/${folder})
endforeach()

# Events spend little of their time in these, and the build is the first thing that a user waits for.
foreach(target check draw frontend madevent numbering ranks remote stamp tune)
  target_compile_options(feynjit_${target} PRIVATE $<$<CONFIG:Release>:-Og>)
endforeach()
foreach(target feynjit feynjit_capi feynjit_engine feynjit_http feynjit_jit feynjit_model feynjit_protocol
    feynjit_reweight feynjit_server)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endforeach()

include(scripts/cmake/install.cmake)

if(FEYNJIT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
