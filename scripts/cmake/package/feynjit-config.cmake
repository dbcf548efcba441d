# feynjit::feynjit is the library, with its C and C++ headers.
# feynjit::fortran adds the Fortran module, compiled by your compiler. Enable Fortran before find_package.

include(${CMAKE_CURRENT_LIST_DIR}/feynjit-targets.cmake)

if(CMAKE_Fortran_COMPILER_LOADED AND NOT TARGET feynjit_fortran)
  add_library(feynjit_fortran STATIC EXCLUDE_FROM_ALL ${CMAKE_CURRENT_LIST_DIR}/../../../include/feynjit/feynjit.f90)
  add_library(feynjit::fortran ALIAS feynjit_fortran)
  set_target_properties(feynjit_fortran PROPERTIES
    POSITION_INDEPENDENT_CODE ON Fortran_MODULE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/feynjit_modules)
  target_include_directories(feynjit_fortran PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/feynjit_modules)
  target_link_libraries(feynjit_fortran PUBLIC feynjit::feynjit)
endif()
