feynjit_add_library(feynjit_numbering
  SOURCES flat_numbering.cpp fortran_source.cpp madevent_directory.cpp numbering_files.cpp propagator_calls.cpp read_numbering.cpp
  LIBRARIES feynjit_support)
