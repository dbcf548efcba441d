#include "jit/gpu/compiler.h"

#include <algorithm>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include <fmt/format.h>

#include "ir/support/error.h"
#include "jit/cache.h"
#include "jit/gpu/libraries.h"

namespace feynjit::jit::gpu {
namespace {

/// NVRTC or hiprtc, which copies its interface. Each function returns a status, 0 for success.
struct Compiler {
  std::string name;
  std::string version;
  int cuda = 0;  ///< the major version that its code needs of NVIDIA's driver
  std::vector<std::string> architectures;
  std::vector<std::string> default_flags;
  bool thread_safe = true;

  [[nodiscard]] bool knows(const std::string& architecture) const {
    return std::ranges::count(architectures, architecture) > 0;
  }
  [[nodiscard]] bool suits_driver() const { return cuda == 0 || cuda <= newest_cuda_of_driver(); }

  const char* (*status_text)(int status);
  int (*create)(void** program, const char* text, const char* name, int headers,
                const char* const* header_texts, const char* const* header_names);
  int (*destroy)(void** program);
  int (*compile)(void* program, int flag_count, const char* const* flags);
  int (*log_size)(void* program, std::size_t* size);
  int (*log)(void* program, char* text);
  int (*binary_size)(void* program, std::size_t* size);
  int (*binary)(void* program, char* bytes);
};

Compiler bind_compiler(const SharedLibrary& library, const std::string& name, const std::string& binary) {
  Compiler compiler{.name = name};
  library.bind(compiler.status_text, name + "GetErrorString");
  library.bind(compiler.create, name + "CreateProgram");
  library.bind(compiler.destroy, name + "DestroyProgram");
  library.bind(compiler.compile, name + "CompileProgram");
  library.bind(compiler.log_size, name + "GetProgramLogSize");
  library.bind(compiler.log, name + "GetProgramLog");
  library.bind(compiler.binary_size, name + "Get" + binary + "Size");
  library.bind(compiler.binary, name + "Get" + binary);
  return compiler;
}

Compiler open_nvrtc(const SharedLibrary& library) {
  Compiler compiler = bind_compiler(library, "nvrtc", "CUBIN");
  // Without the second, a generic lambda counts as a host function. Warning 177 is of unused members.
  compiler.default_flags = {"-std=c++17", "-default-device", "-diag-suppress=177"};

  int (*get_version)(int*, int*) = nullptr;
  library.bind(get_version, "nvrtcVersion");
  int major = 0;
  int minor = 0;
  FJ_CHECK(get_version(&major, &minor) == 0);
  compiler.version = fmt::format("{}.{}", major, minor);
  compiler.cuda = major;
  // Else a switch becomes a tree of comparisons.
  if (std::pair(major, minor) >= std::pair(12, 6))
    compiler.default_flags.emplace_back("--jump-table-density=0");

  // NVRTC asks for this by its bare name, which fails if the toolkit is not on the search path.
  const std::string builtins = "libnvrtc-builtins.so." + compiler.version;
  const SharedLibrary preloaded({library.path().parent_path() / builtins, builtins}, "NVRTC is incomplete");

  int (*get_count)(int*) = nullptr;
  int (*get_numbers)(int*) = nullptr;
  library.bind(get_count, "nvrtcGetNumSupportedArchs");
  library.bind(get_numbers, "nvrtcGetSupportedArchs");
  int count = 0;
  FJ_CHECK(get_count(&count) == 0);
  std::vector<int> numbers(count);
  FJ_CHECK(get_numbers(numbers.data()) == 0);
  for (const int number : numbers) compiler.architectures.push_back(fmt::format("sm_{}", number));
  return compiler;
}

/// hiprtc's back end.
SharedLibrary open_comgr(const SharedLibrary& hiprtc) {
  const std::vector<std::string> names = {"libamd_comgr.so.3", "libamd_comgr.so.2", "libamd_comgr.so"};
  std::vector<std::filesystem::path> places;
  for (const std::string& name : names) places.push_back(hiprtc.path().parent_path() / name);
  std::ranges::copy(places_of_library(Vendor::hip, names), std::back_inserter(places));
  return {places, "hiprtc is incomplete"};
}

/// hiprtc aborts the process on an architecture that it does not know, so its own back end is asked first.
std::vector<std::string> hip_architectures(const SharedLibrary& library) {
  int (*get_count)(std::size_t*) = nullptr;
  int (*get_name)(std::size_t, const char**) = nullptr;
  library.bind(get_count, "amd_comgr_get_isa_count");
  library.bind(get_name, "amd_comgr_get_isa_name");

  std::size_t count = 0;
  FJ_CHECK(get_count(&count) == 0);
  std::vector<std::string> architectures;
  for (std::size_t index = 0; index < count; ++index) {
    const char* triple = nullptr;
    FJ_CHECK(get_name(index, &triple) == 0);
    const std::string_view text = triple;
    architectures.emplace_back(text.substr(text.find("gfx")));
  }
  return architectures;
}

Compiler open_hiprtc(const SharedLibrary& library) {
  Compiler compiler = bind_compiler(library, "hiprtc", "Code");
  const SharedLibrary comgr = open_comgr(library);
  // hiprtcVersion gives the same answer in every release, but the file's full name does not. In PyTorch's
  // wheels the name has no version either.
  compiler.version = std::filesystem::weakly_canonical(library.path()).filename();
  if (compiler.version.ends_with(".so"))
    compiler.version += fmt::format(" of {} + {} bytes", file_size(library.path()), file_size(comgr.path()));
  compiler.architectures = hip_architectures(comgr);
  compiler.default_flags = {"-std=c++17", "-O3"};
  compiler.thread_safe = false;
  return compiler;
}

/// A vendor's compilers on this machine. One is opened only when those before it do not fit.
class Compilers {
 public:
  static Compilers& of(Vendor vendor) {
    static Compilers nvrtc(Vendor::cuda, {"libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"},
                           "NVRTC, from the CUDA toolkit", open_nvrtc);
    // Before ROCm 5.3, hiprtc was part of the runtime.
    static Compilers hiprtc(Vendor::hip,
                            {"libhiprtc.so.7", "libhiprtc.so.6", "libhiprtc.so.5", "libhiprtc.so",
                             "libamdhip64.so.5", "libamdhip64.so"},
                            "hiprtc, from ROCm", open_hiprtc);
    return vendor == Vendor::cuda ? nvrtc : hiprtc;
  }

  /// Null if none fits. Throws a SystemError if there is none at all.
  const Compiler* find(const std::function<bool(const Compiler&)>& fits) {
    const std::lock_guard lock(mutex_);
    if (const auto found = std::ranges::find_if(opened_, fits); found != opened_.end()) return &*found;
    for (const std::filesystem::path& place : places_of_library(vendor_, names_)) {
      // Two releases of ROCm cannot share a process.
      if (vendor_ == Vendor::hip && !opened_.empty()) break;
      if (try_to_open(place) && fits(opened_.back())) return &opened_.back();
    }
    // This fails as it did above, and tells why.
    if (opened_.empty()) open_(open_toolkit_library(vendor_, names_, what_));
    return nullptr;
  }

  std::string describe() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> each;
    for (const Compiler& compiler : opened_) {
      each.push_back(fmt::format("{} ({}) compiles for {}", compiler.name, compiler.version,
                                 fmt::join(compiler.architectures, ", ")));
    }
    return fmt::format("{}", fmt::join(each, "; "));
  }

 private:
  using Open = Compiler (*)(const SharedLibrary&);

  Compilers(Vendor vendor, std::vector<std::string> names, const char* what, Open open)
      : vendor_(vendor), names_(std::move(names)), what_(what), open_(open) {}

  /// False if it is absent, unusable, or of a version that is open already.
  bool try_to_open(const std::filesystem::path& place) {
    try {
      Compiler compiler = open_(SharedLibrary({place}, what_));
      if (std::ranges::count(opened_, compiler.version, &Compiler::version) > 0) return false;
      opened_.push_back(std::move(compiler));
      return true;
    } catch (const SystemError&) {
      return false;
    }
  }

  Vendor vendor_;
  std::vector<std::string> names_;
  const char* what_;
  Open open_;
  std::mutex mutex_;
  std::deque<Compiler> opened_;
};

std::string how_to_get_nvrtc(int cuda) {
  return fmt::format(
      "install NVRTC {} (PyPI has it as nvidia-cuda-nvrtc{}), and set CUDA_HOME to the folder above its lib",
      cuda, cuda < 13 ? fmt::format("-cu{}", cuda) : "");
}

/// One that the driver is too old for will still do to fill the cache for another machine.
const Compiler& compiler_for(Vendor vendor, const std::string& architecture) {
  Compilers& all = Compilers::of(vendor);
  const Compiler* found = all.find(
      [&](const Compiler& compiler) { return compiler.knows(architecture) && compiler.suits_driver(); });
  if (found == nullptr)
    found = all.find([&](const Compiler& compiler) { return compiler.knows(architecture); });
  if (found != nullptr) return *found;
  const bool may_be_a_card = vendor == Vendor::cuda && architecture.starts_with("sm_");
  throw UserError(
      {}, "unknown GPU architecture '{}'; {}{}", architecture, all.describe(),
      may_be_a_card ? "; for such a card, " + how_to_get_nvrtc(newest_cuda_for(architecture)) : "");
}

std::vector<const char*> pointers(const std::vector<std::string>& texts) {
  std::vector<const char*> result(texts.size());
  std::ranges::transform(texts, result.begin(), [](const std::string& text) { return text.c_str(); });
  return result;
}

class Program {
 public:
  Program(const Compiler& compiler, const Source& source) : compiler_(compiler) {
    std::vector<std::string> names;
    std::vector<std::string> texts;
    for (const EmbeddedFile& header : source.headers) {
      names.emplace_back(header.name);
      texts.emplace_back(header.text);
    }
    check(compiler.create(&program_, source.text.c_str(), "kernel.cu", static_cast<int>(names.size()),
                          pointers(texts).data(), pointers(names).data()));
  }
  ~Program() { compiler_.destroy(&program_); }
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  std::string compile(const std::vector<std::string>& flags) {
    const int status = compiler_.compile(program_, static_cast<int>(flags.size()), pointers(flags).data());
    if (status != 0) {
      throw SystemError("{} cannot compile a kernel ({}):\n{}", compiler_.name, compiler_.status_text(status),
                        output(compiler_.log_size, compiler_.log).c_str());
    }
    return output(compiler_.binary_size, compiler_.binary);
  }

 private:
  void check(int status) const {
    if (status != 0) throw SystemError("{} failed: {}", compiler_.name, compiler_.status_text(status));
  }

  std::string output(int (*get_size)(void*, std::size_t*), int (*get_bytes)(void*, char*)) const {
    std::size_t size = 0;
    check(get_size(program_, &size));
    std::string bytes(size, '\0');
    if (size > 0) check(get_bytes(program_, bytes.data()));
    return bytes;
  }

  const Compiler& compiler_;
  void* program_ = nullptr;
};

std::string build(const Compiler& compiler, const Source& source, const std::string& architecture) {
  static std::mutex one_at_a_time;
  std::unique_lock lock(one_at_a_time, std::defer_lock);
  if (!compiler.thread_safe) lock.lock();

  std::vector<std::string> flags = compiler.default_flags;
  flags.push_back("--gpu-architecture=" + architecture);
  flags.insert(flags.end(), source.flags.begin(), source.flags.end());
  return Program(compiler, source).compile(flags);
}

}  // namespace

bool has_compiler(Vendor vendor) {
  try {
    return Compilers::of(vendor).find([](const Compiler& any) { return !any.architectures.empty(); }) !=
           nullptr;
  } catch (const SystemError&) {
    return false;
  }
}

void check_driver(Vendor vendor, const std::string& architecture) {
  const Compiler& compiler = compiler_for(vendor, architecture);
  if (compiler.suits_driver()) return;
  throw SystemError(
      "the driver runs code up to CUDA {}, and the NVRTC at hand for {} is {}; update the driver, or {}",
      newest_cuda_of_driver(), architecture, compiler.version,
      how_to_get_nvrtc(newest_cuda_for(architecture)));
}

std::string cache_entry(Vendor vendor, const Source& source, const std::string& architecture) {
  const Compiler& compiler = compiler_for(vendor, architecture);
  const std::string flags = fmt::format("{}", fmt::join(compiler.default_flags, " "));
  return cache_key(source, {compiler.version, flags, architecture}) +
         (vendor == Vendor::cuda ? ".cuda" : ".hip");
}

std::string compile(Vendor vendor, const Source& source, const std::string& architecture) {
  const Compiler& compiler = compiler_for(vendor, architecture);
  return Cache().find_or_build(cache_entry(vendor, source, architecture),
                               [&] { return build(compiler, source, architecture); });
}

}  // namespace feynjit::jit::gpu
