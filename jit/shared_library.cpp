#include "jit/shared_library.h"

#include <dlfcn.h>
#include <link.h>

#include "ir/support/error.h"

namespace feynjit::jit {

SharedLibrary::SharedLibrary(const std::vector<std::filesystem::path>& candidates, std::string_view complaint,
                             int flags) {
  std::string reason;
  for (const std::filesystem::path& candidate : candidates) {
    handle_ = dlopen(candidate.c_str(), ((flags & RTLD_NOW) != 0 ? 0 : RTLD_LAZY) | RTLD_LOCAL | flags);
    if (handle_ != nullptr) return;
    // A file that is there and does not load tells more than one that is absent.
    std::error_code ignored;
    if (reason.empty() || std::filesystem::exists(candidate, ignored)) reason = dlerror();
  }
  throw SystemError("{} ({})", complaint, reason);
}

std::filesystem::path SharedLibrary::path() const {
  link_map* entry = nullptr;
  FJ_CHECK(dlinfo(handle_, RTLD_DI_LINKMAP, static_cast<void*>(&entry)) == 0);
  return entry->l_name;
}

void* SharedLibrary::address(const std::string& name) const {
  void* found = dlsym(handle_, name.c_str());
  if (found == nullptr) throw SystemError("{} lacks {}; a newer version is needed", path().string(), name);
  return found;
}

std::filesystem::path own_folder() {
  Dl_info symbol;
  link_map* entry = nullptr;
  FJ_CHECK(dladdr1(reinterpret_cast<void*>(&own_folder), &symbol, reinterpret_cast<void**>(&entry),
                   RTLD_DL_LINKMAP) != 0);
  // The loader has no name for the program itself.
  const char* file = entry->l_name[0] != '\0' ? entry->l_name : "/proc/self/exe";
  return std::filesystem::weakly_canonical(file).parent_path();
}

std::vector<std::filesystem::path> places_of_plugin(std::string_view name) {
  const std::filesystem::path here = own_folder();
  return {here.parent_path() / "lib" / name, here / name};
}

}  // namespace feynjit::jit
