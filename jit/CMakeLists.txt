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
# For own_build_id. Not every toolchain asks for one by itself.
target_link_options(feynjit_jit INTERFACE LINKER:--build-id)

if(FEYNJIT_CPU_JIT)
  add_subdirectory(clang)
  # Opened at run time and never linked, but whoever builds the library wants them too.
  add_dependencies(feynjit_jit feynjit_clang feynjit_orc)
endif()
