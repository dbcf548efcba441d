feynjit_add_library(feynjit_ranks
  SOURCES
    job.cpp
    launcher.cpp
    node_share.cpp
    post.cpp
    ranks.cpp
    shared_cache.cpp
    shared_log.cpp
  LIBRARIES feynjit_jit)
target_compile_definitions(feynjit_ranks PRIVATE FEYNJIT_MPI_PLUGIN="libfeynjit_mpi.so")

if(FEYNJIT_MPI)
  find_package(MPI QUIET COMPONENTS C)
endif()
if(NOT MPI_C_FOUND)
  message(STATUS "Building without MPI (Debian: libopenmpi-dev)")
  return()
endif()

add_library(feynjit_mpi MODULE mpi_transport.cpp)
target_include_directories(feynjit_mpi PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(feynjit_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
target_link_libraries(feynjit_mpi PRIVATE MPI::MPI_C)
target_link_options(feynjit_mpi PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# Opened at run time and never linked, but whoever builds the program wants it too.
add_dependencies(feynjit_ranks feynjit_mpi)
