// Stands in for any library of NVIDIA or AMD under whose name it is copied. What it compiles is its own path.
#include <cstdlib>
#include <string>

#include <dlfcn.h>

namespace {

std::string own_path() {
  Dl_info symbol{};
  dladdr(reinterpret_cast<void*>(&own_path), &symbol);
  return symbol.dli_fname;
}

int own_major() { return std::stoi(own_path().substr(own_path().rfind('.') + 1)); }

template <class Value>
int give(Value* place, Value value) {
  *place = value;
  return 0;
}

int give_text(char* place) {
  own_path().copy(place, std::string::npos);
  return 0;
}

}  // namespace

#define MOCK_COMPILER(name, binary)                                                                        \
  const char* name##GetErrorString(int) { return ""; }                                                     \
  int name##CreateProgram(void**, const char*, const char*, int, const char* const*, const char* const*) { \
    return 0;                                                                                              \
  }                                                                                                        \
  int name##DestroyProgram(void**) { return 0; }                                                           \
  int name##CompileProgram(void*, int, const char* const*) { return 0; }                                   \
  int name##GetProgramLogSize(void*, std::size_t* size) { return give<std::size_t>(size, 0); }             \
  int name##GetProgramLog(void*, char*) { return 0; }                                                      \
  int name##Get##binary##Size(void*, std::size_t* size) { return give(size, own_path().size()); }          \
  int name##Get##binary(void*, char* bytes) { return give_text(bytes); }

#pragma GCC visibility push(default)
extern "C" {

MOCK_COMPILER(nvrtc, CUBIN)
MOCK_COMPILER(hiprtc, Code)

int nvrtcVersion(int* major, int* minor) { return give(major, own_major()) + give(minor, 99); }
int nvrtcGetNumSupportedArchs(int* count) { return give(count, 2); }
/// No real NVRTC on this machine knows either, and so none can stand in for a mock.
int nvrtcGetSupportedArchs(int* numbers) {
  return give(numbers, own_major() < 13 ? 69 : 999) + give(numbers + 1, 99);
}

int amd_comgr_get_isa_count(std::size_t* count) { return give<std::size_t>(count, 1); }
int amd_comgr_get_isa_name(std::size_t /*index*/, const char** name) {
  return give(name, "amdgcn-amd-amdhsa--gfx99");
}

int cuDriverGetVersion(int* version) { return give(version, std::stoi(std::getenv("MOCK_DRIVER_VERSION"))); }
}
#pragma GCC visibility pop
