# Asio, Beast and Boost.URL are compiled from their headers, and so need no library at run time. They are slow to
# compile: stream.h and the sources here are all that include them.
find_path(FEYNJIT_BOOST_INCLUDE_DIR boost/url/src.hpp REQUIRED)
find_package(ZLIB REQUIRED)

feynjit_add_library(feynjit_http
  SOURCES address.cpp connection.cpp listener.cpp message.cpp stream.cpp
  LIBRARIES feynjit_support ZLIB::ZLIB)
target_include_directories(feynjit_http SYSTEM PRIVATE ${FEYNJIT_BOOST_INCLUDE_DIR})
target_compile_definitions(feynjit_http PRIVATE ZLIB_CONST)
