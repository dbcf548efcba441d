// Libraries that are opened at run time.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace feynjit::jit {

/// Its symbols stay out of the host program's sight. It is never closed: compilers and drivers leave threads
/// and exit handlers behind.
class SharedLibrary {
 public:
  /// Opens the first candidate that loads; a bare name is left to the system's search.
  /// If none does, the SystemError starts with `complaint` and gives the loader's reason.
  /// `flags` are added to those of dlopen.
  SharedLibrary(const std::vector<std::filesystem::path>& candidates, std::string_view complaint,
                int flags = 0);

  /// The file that was loaded.
  [[nodiscard]] std::filesystem::path path() const;

  /// Sets a function pointer, or throws a SystemError.
  template <class Function>
  void bind(Function*& function, const std::string& name) const {
    function = reinterpret_cast<Function*>(address(name));
  }

 private:
  [[nodiscard]] void* address(const std::string& name) const;

  void* handle_ = nullptr;
};

/// The folder of the program or shared library that this code is linked into.
std::filesystem::path own_folder();

/// The linker's digest of that program or library, as raw bytes. Empty if it has none.
const std::string& own_build_id();

/// Where a plug-in of ours lies, as seen from the program or from the library.
std::vector<std::filesystem::path> places_of_plugin(std::string_view name);

}  // namespace feynjit::jit
