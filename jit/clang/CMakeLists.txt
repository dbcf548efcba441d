find_package(Clang 19.1 CONFIG HINTS /usr/lib/llvm-19 QUIET)
if(NOT Clang_FOUND)
  message(FATAL_ERROR "The CPU back end needs Clang 19 (Debian: clang-19 libclang-19-dev libclang-cpp19-dev "
                      "llvm-19-dev). -DFEYNJIT_CPU_JIT=OFF builds without it.")
endif()

add_library(feynjit_clang MODULE compile.cpp compiler_plugin.cpp machine_code.cpp)
add_library(feynjit_orc MODULE load.cpp loader_plugin.cpp target.cpp)
target_link_libraries(feynjit_clang PRIVATE clang-cpp)
foreach(plugin feynjit_clang feynjit_orc)
  target_include_directories(${plugin} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${CLANG_INCLUDE_DIRS})
  target_link_libraries(${plugin} PRIVATE LLVM feynjit_base)
  target_link_options(${plugin} PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  # The time is spent in LLVM, and its headers are slow to optimise.
  target_compile_options(${plugin} PRIVATE $<$<CONFIG:Release>:-O1>)
  # Under AddressSanitizer LLVM's headers poison memory that its library, which is not instrumented, never unpoisons.
  if(FEYNJIT_SANITIZE)
    target_compile_options(${plugin} PRIVATE -fno-sanitize=address)
  endif()
endforeach()
