# The installed tree, which can be moved. The program, the library and the plug-in find each other as bin/ and lib/
# of one folder, so these two names are fixed.

include(CMakePackageConfigHelpers)
set(templates ${CMAKE_CURRENT_LIST_DIR}/package)
set(made ${PROJECT_BINARY_DIR}/package)

install(TARGETS feynjit RUNTIME DESTINATION bin)
install(TARGETS feynjit_capi EXPORT feynjit LIBRARY DESTINATION lib INCLUDES DESTINATION include)
if(FEYNJIT_CPU_JIT)
  # Clang need not be where the loader looks.
  set_target_properties(feynjit_clang feynjit_orc PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS feynjit_clang feynjit_orc LIBRARY DESTINATION lib)
endif()
if(TARGET feynjit_mpi)
  set_target_properties(feynjit_mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS feynjit_mpi LIBRARY DESTINATION lib)
endif()
install(DIRECTORY service/include/ DESTINATION include)
# The verb generate runs the Python package, from the same place in a build folder and in the installed tree.
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/share/feynjit/python)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/service/python/feynjit ${PROJECT_BINARY_DIR}/share/feynjit/python/feynjit
  SYMBOLIC)
if(NOT SKBUILD)
  install(DIRECTORY service/python/feynjit DESTINATION share/feynjit/python PATTERN __pycache__ EXCLUDE)
endif()
install(DIRECTORY docs/ examples DESTINATION share/doc/feynjit)

install(EXPORT feynjit NAMESPACE feynjit:: FILE feynjit-targets.cmake DESTINATION lib/cmake/feynjit)
write_basic_package_version_file(${made}/feynjit-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES ${templates}/feynjit-config.cmake ${made}/feynjit-config-version.cmake
  DESTINATION lib/cmake/feynjit)

configure_file(${templates}/feynjit.pc.in ${made}/feynjit.pc @ONLY)
install(FILES ${made}/feynjit.pc DESTINATION lib/pkgconfig)
configure_file(${templates}/feynjit-config.in ${made}/feynjit-config @ONLY)
install(PROGRAMS ${made}/feynjit-config DESTINATION bin)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The feynjit project")
set(CPACK_PACKAGE_DESCRIPTION
  "Tree-level matrix elements from MadGraph cards, compiled on the spot for CPUs and GPUs:
the command, and the library for C, C++ and Fortran.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS openmpi-bin)
set(CPACK_PROJECT_CONFIG_FILE ${templates}/optional-mpi.cmake)
include(CPack)
