find_package(Clang 19.1 CONFIG HINTS /usr/lib/llvm-19 QUIET)
if(NOT Clang_FOUND)
  message(FATAL_ERROR "The CPU back end needs Clang 19 (Debian: clang-19 libclang-19-dev libclang-cpp19-dev "
                      "llvm-19-dev). -DFEYNJIT_CPU_JIT=OFF builds without it.")
endif()

add_library(feynjit_clang MODULE compile.cpp load.cpp machine_code.cpp plugin.cpp target.cpp)
target_include_directories(feynjit_clang SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
target_link_libraries(feynjit_clang PRIVATE clang-cpp LLVM feynjit_base)
target_link_options(feynjit_clang PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The time is spent in LLVM, and its headers are slow to optimise.
target_compile_options(feynjit_clang PRIVATE $<$<CONFIG:Release>:-O1>)
# Under AddressSanitizer LLVM's headers poison memory that its library, which is not instrumented, never unpoisons.
if(FEYNJIT_SANITIZE)
  target_compile_options(feynjit_clang PRIVATE -fno-sanitize=address)
endif()
