#include "jit/gpu/libraries.h"

#include <algorithm>
#include <climits>

#include <link.h>

#include <fmt/core.h>

#include "ir/support/environment.h"
#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit::jit::gpu {
namespace {

using Path = std::filesystem::path;
using Paths = std::vector<Path>;

std::vector<const char*> variables_of(Vendor vendor) {
  return vendor == Vendor::cuda ? std::vector{"CUDA_HOME", "CUDA_PATH"} : std::vector{"ROCM_PATH"};
}

/// The vendor's libraries that are in this process already, such as PyTorch's own copies.
Paths loaded_libraries(Vendor vendor) {
  Paths loaded;
  dl_iterate_phdr(
      [](dl_phdr_info* library, std::size_t, void* list) {
        static_cast<Paths*>(list)->emplace_back(library->dlpi_name);
        return 0;
      },
      &loaded);
  const auto stems = vendor == Vendor::cuda ? std::vector{"libcudart", "libnvrtc", "libcublas"}
                                            : std::vector{"libamdhip64", "libhiprtc"};
  std::erase_if(loaded, [&](const Path& file) {
    return std::ranges::none_of(stems,
                                [&](const char* stem) { return file.filename().string().starts_with(stem); });
  });
  return loaded;
}

/// Those whose names start so, with the highest version first.
Paths entries_of(const Path& folder, std::string_view prefix) {
  Paths entries;
  std::error_code absent;
  for (const Path& entry : std::filesystem::directory_iterator(folder, absent)) {
    if (entry.filename().string().starts_with(prefix)) entries.push_back(entry);
  }
  std::ranges::sort(entries, std::greater());
  return entries;
}

class Places {
 public:
  explicit Places(const std::vector<std::string>& names) : names_(names) {}

  void add_folder(const Path& folder) {
    for (const std::string& name : names_) add_file(folder / name);
  }

  void add_toolkit(const Path& root) {
    for (const char* folder : {"lib64", "lib"}) add_folder(root / folder);
    add_packages(root);
  }

  /// pip gives each of NVIDIA's libraries a folder of its own, in one named "nvidia".
  void add_packages(const Path& root) {
    if ((root / "").parent_path().filename() != "nvidia") return;
    for (const Path& package : entries_of(root, "")) add_folder(package / "lib");
  }

  /// The very files first, then their neighbours.
  void add_loaded(const Paths& loaded) {
    for (const std::string& name : names_) {
      for (const Path& file : loaded) {
        if (file.filename() == name) add_file(file);
      }
    }
    for (const Path& file : loaded) {
      add_folder(file.parent_path());
      add_packages(file.parent_path().parent_path().parent_path());
    }
  }

  Paths files;

 private:
  void add_file(const Path& file) {
    if (std::ranges::count(files, file) == 0) files.push_back(file);
  }

  const std::vector<std::string>& names_;
};

int ask_driver_for_newest_cuda() {
  try {
    int (*get_version)(int* version) = nullptr;
    SharedLibrary({"libcuda.so.1"}, "no driver").bind(get_version, "cuDriverGetVersion");
    int version = 0;
    return get_version(&version) == 0 && version > 0 ? version / 1000 : INT_MAX;
  } catch (const SystemError&) {
    return INT_MAX;
  }
}

}  // namespace

Paths places_of_library(Vendor vendor, const std::vector<std::string>& names) {
  Places places(names);
  const Paths loaded = loaded_libraries(vendor);
  // A second HIP runtime would know neither the host's memory nor its device. CUDA's toolkits share a driver.
  if (vendor == Vendor::hip) places.add_loaded(loaded);
  for (const char* variable : variables_of(vendor)) {
    if (const auto root = environment_variable(variable)) places.add_toolkit(*root);
  }
  places.add_loaded(loaded);
  if (const Path packages = own_folder().parent_path().parent_path();
      packages.filename() == "site-packages" || packages.filename() == "dist-packages")
    places.add_packages(packages / "nvidia");
  places.add_folder("");  // the loader's own search
  places.add_toolkit(vendor == Vendor::cuda ? "/usr/local/cuda" : "/opt/rocm");
  if (vendor == Vendor::cuda) {
    for (const Path& root : entries_of("/usr/local", "cuda-")) places.add_toolkit(root);
  }
  return std::move(places.files);
}

SharedLibrary open_toolkit_library(Vendor vendor, const std::vector<std::string>& names,
                                   std::string_view what) {
  return {places_of_library(vendor, names),
          fmt::format("the {} back end needs {}; install it, or set {} to its toolkit's folder",
                      vendor_name(vendor), what, variables_of(vendor).front())};
}

int newest_cuda_of_driver() {
  static const int newest = ask_driver_for_newest_cuda();
  return newest;
}

int newest_cuda_for(std::string_view architecture) {
  constexpr int oldest_card_of_13 = 75, oldest_card_of_12 = 50;
  const int card = parse_int(architecture.substr(architecture.find('_') + 1)).value_or(INT_MAX);
  const int newest = card >= oldest_card_of_13 ? 13 : (card >= oldest_card_of_12 ? 12 : 11);
  return std::min(newest, newest_cuda_of_driver());
}

}  // namespace feynjit::jit::gpu
