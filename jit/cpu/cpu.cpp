#include "jit/cpu/cpu.h"

#include <dlfcn.h>

#include "ir/support/error.h"
#include "jit/cache.h"
#include "jit/cpu/plugin.h"
#include "jit/shared_library.h"
#include "jit/shared_objects.h"

namespace feynjit::jit {
namespace {

/// LLVM's symbols carry its version but Clang's do not, so a host program's own Clang would stand in for
/// ours. Deep binding prevents that. It is kept for this case, as it also bypasses a host's replacement of
/// malloc. Binding at once keeps out a Clang that the host loads later.
int binding() {
  const bool host_has_clang = dlsym(RTLD_DEFAULT, "_ZN5clang19getClangFullVersionB5cxx11Ev") != nullptr;
  return RTLD_NOW | (host_has_clang ? RTLD_DEEPBIND : 0);
}

template <class Plugin>
const Plugin& open_plugin(std::string_view file, const std::string& entry_name) {
  const SharedLibrary library(
      places_of_plugin(file),
      fmt::format("the cpu back end needs the plug-in {} and Clang 19's libraries (Debian: "
                  "libclang-cpp19); install them, or choose another back end",
                  file),
      binding());
  const Plugin* (*entry)() = nullptr;
  library.bind(entry, entry_name);
  return *entry();
}

const CpuLoader& cpu_loader() {
  static const auto& instance = open_plugin<CpuLoader>("libfeynjit_orc.so", "feynjit_cpu_loader_1");
  return instance;
}

const CpuCompiler& cpu_compiler() {
  static const auto& instance = open_plugin<CpuCompiler>("libfeynjit_clang.so", "feynjit_cpu_compiler_1");
  return instance;
}

std::string key_of(const Source& source, const CpuTarget& target) {
  return cache_key(source, {cpu_loader().version(), target.triple, target.cpu, target.features}) + ".cpu";
}

std::string cached_object(const std::string& key, const Source& source, const CpuTarget& target) {
  return Cache().find_or_build(key, [&] { return cpu_compiler().compile(source, target); });
}

}  // namespace

CpuTarget cpu_target(const std::string& name) {
  if (std::optional<CpuTarget> target = cpu_loader().find_target(name.empty() ? "host" : name))
    return *target;
  throw UserError({},
                  "unknown CPU architecture '{}'; use host, sse4, avx2, avx512, neon, or LLVM's name for a "
                  "64-bit CPU, such as znver4",
                  name);
}

std::string compile_for_cpu(const Source& source, const CpuTarget& target) {
  return cached_object(key_of(source, target), source, target);
}

std::shared_ptr<const CpuModule> load_on_cpu(const Source& source, const CpuTarget& target) {
  if (!target.runs_here) {
    throw UserError({}, "code for '{}' can be compiled, but does not run on this CPU ({}); use 'host'",
                    target.name, cpu_target().name);
  }
  static SharedObjects<const CpuModule> modules;
  const std::string key = key_of(source, target);
  return modules.find_or_build(key, [&] { return cpu_loader().load(cached_object(key, source, target)); });
}

}  // namespace feynjit::jit
