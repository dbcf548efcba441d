# fmt, spdlog and xxHash are linked statically, so that the program can be carried to a host that has other
# versions or none. Distributions ship no such archives, so they are compiled once from the installed headers.

find_package(Threads REQUIRED)
find_path(FEYNJIT_FMT_INCLUDE_DIR fmt/format-inl.h REQUIRED)
find_path(FEYNJIT_SPDLOG_INCLUDE_DIR spdlog/spdlog-inl.h REQUIRED)
find_path(FEYNJIT_XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(feynjit_base STATIC ${CMAKE_CURRENT_LIST_DIR}/dependencies.cpp)
target_include_directories(feynjit_base PUBLIC ${PROJECT_SOURCE_DIR})
target_include_directories(feynjit_base SYSTEM PUBLIC
  ${FEYNJIT_FMT_INCLUDE_DIR} ${FEYNJIT_SPDLOG_INCLUDE_DIR} ${FEYNJIT_XXHASH_INCLUDE_DIR})
target_compile_definitions(feynjit_base PUBLIC
  SPDLOG_COMPILED_LIB SPDLOG_FMT_EXTERNAL FEYNJIT_VERSION="${PROJECT_VERSION}")
target_link_libraries(feynjit_base PUBLIC Threads::Threads)
# fmt 11, which is the first with base.h, moved fmt::join out of format.h.
if(EXISTS ${FEYNJIT_FMT_INCLUDE_DIR}/fmt/base.h)
  target_compile_options(feynjit_base PUBLIC "SHELL:-include fmt/ranges.h")
endif()
