// toolkit_probe ARCHITECTURE [LIBRARY...] loads the libraries as a host would, and prints what the compiler
// makes and then any error. A process chooses its compilers once, so each case needs one of its own.
#include <iostream>
#include <span>

#include "jit/gpu/compiler.h"
#include "jit/shared_library.h"

int main(int count, char** words) {
  using namespace feynjit::jit;
  const std::string architecture = words[1];
  const gpu::Vendor vendor = architecture.starts_with("gfx") ? gpu::Vendor::hip : gpu::Vendor::cuda;
  try {
    for (const char* file : std::span(words, count).subspan(2)) const SharedLibrary loaded({file}, file);
    std::cout << gpu::compile(vendor, {}, architecture);
    gpu::check_driver(vendor, architecture);
  } catch (const std::exception& error) {
    std::cout << "error: " << error.what();
  }
}
