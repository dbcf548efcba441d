feynjit_add_library(feynjit_jit
  SOURCES
    cache.cpp
    shared_library.cpp
    cpu/cpu.cpp
    gpu/blas.cpp
    gpu/compiler.cpp
    gpu/cuda_driver.cpp
    gpu/device.cpp
    gpu/driver.cpp
    gpu/hip_driver.cpp
    gpu/kernel.cpp
    gpu/libraries.cpp
    gpu/stream.cpp
  LIBRARIES feynjit_support ${CMAKE_DL_LIBS})
target_compile_definitions(feynjit_jit PRIVATE FEYNJIT_CPU_PLUGIN="libfeynjit_clang.so")

if(FEYNJIT_CPU_JIT)
  add_subdirectory(clang)
  # Opened at run time and never linked, but whoever builds the library wants it too.
  add_dependencies(feynjit_jit feynjit_clang)
endif()
