feynjit_add_library(feynjit_support SOURCES files.cpp pending_file.cpp text.cpp)
