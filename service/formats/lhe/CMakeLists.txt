# Of Boost.Locale only the UTF-8 decoder is used, which needs no library at run time.
feynjit_add_library(feynjit_lhe
  SOURCES event.cpp header.cpp markup.cpp reader.cpp weights.cpp
  LIBRARIES feynjit_events)
