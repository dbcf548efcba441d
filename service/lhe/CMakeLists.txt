find_package(ZLIB REQUIRED)

feynjit_add_library(feynjit_lhe
  SOURCES event.cpp header.cpp input_file.cpp markup.cpp output_file.cpp reader.cpp weights.cpp
  LIBRARIES feynjit_core feynjit_events ZLIB::ZLIB)
