feynjit_add_library(feynjit_support SOURCES files.cpp pending_file.cpp read_log.cpp text.cpp thread_pool.cpp)
