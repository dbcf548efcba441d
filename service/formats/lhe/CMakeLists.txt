# Only the UTF-8 decoder is used, which needs no library at run time.
find_path(FEYNJIT_BOOST_INCLUDE_DIR boost/locale/utf.hpp REQUIRED)

feynjit_add_library(feynjit_lhe
  SOURCES event.cpp header.cpp markup.cpp reader.cpp weights.cpp
  LIBRARIES feynjit_events)
target_include_directories(feynjit_lhe SYSTEM PRIVATE ${FEYNJIT_BOOST_INCLUDE_DIR})
