# Asio, Beast and Boost.URL are slow to compile: stream.h and the sources here are all that include them.
find_package(Boost 1.81 CONFIG REQUIRED)
find_package(ZLIB REQUIRED)

# Until 1.82, address.cpp compiles Boost.URL from its headers, so that it is not needed at run time.
add_library(feynjit_boost INTERFACE)
target_link_libraries(feynjit_boost INTERFACE Boost::headers)
if(Boost_VERSION VERSION_GREATER_EQUAL 1.83)
  find_package(Boost CONFIG REQUIRED COMPONENTS url)
  target_link_libraries(feynjit_boost INTERFACE Boost::url)
endif()

feynjit_add_library(feynjit_http
  SOURCES address.cpp connection.cpp listener.cpp message.cpp stream.cpp
  LIBRARIES feynjit_support ZLIB::ZLIB)
target_link_libraries(feynjit_http PRIVATE feynjit_boost)
target_compile_definitions(feynjit_http PRIVATE ZLIB_CONST)
