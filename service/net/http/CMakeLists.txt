# Only Beast's parser is used, which needs no library at run time.
find_path(FEYNJIT_BOOST_INCLUDE_DIR boost/beast/http/parser.hpp REQUIRED)
find_package(ZLIB REQUIRED)

feynjit_add_library(feynjit_http
  SOURCES connection.cpp listener.cpp message.cpp socket.cpp
  LIBRARIES feynjit_support ZLIB::ZLIB)
target_include_directories(feynjit_http SYSTEM PRIVATE ${FEYNJIT_BOOST_INCLUDE_DIR})
target_compile_definitions(feynjit_http PRIVATE ZLIB_CONST)
