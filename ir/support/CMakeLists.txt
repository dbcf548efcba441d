find_package(ZLIB REQUIRED)
find_path(FEYNJIT_BOOST_INCLUDE_DIR boost/preprocessor/repetition.hpp REQUIRED)

feynjit_add_library(feynjit_support
  SOURCES files.cpp input_file.cpp output_file.cpp packing.cpp pending_file.cpp read_log.cpp text.cpp thread_pool.cpp
    words.cpp
  LIBRARIES ZLIB::ZLIB)
target_compile_definitions(feynjit_support PRIVATE ZLIB_CONST)
target_include_directories(feynjit_support SYSTEM PUBLIC ${FEYNJIT_BOOST_INCLUDE_DIR})
