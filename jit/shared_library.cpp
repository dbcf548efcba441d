#include "jit/shared_library.h"

#include <algorithm>
#include <cstring>
#include <span>

#include <dlfcn.h>
#include <link.h>

#include "ir/support/error.h"

namespace feynjit::jit {
namespace {

/// A note is its header, its name and its content, each padded to the segment's alignment.
std::string_view build_id_among(std::string_view notes, std::size_t alignment) {
  const auto padded = [alignment](std::size_t size) {
    return (size + alignment - 1) / alignment * alignment;
  };
  for (ElfW(Nhdr) note; notes.size() >= sizeof note;) {
    std::memcpy(&note, notes.data(), sizeof note);
    const std::size_t content = padded(sizeof note + note.n_namesz);
    if (content + note.n_descsz > notes.size()) break;
    if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with(ELF_NOTE_GNU))
      return notes.substr(content, note.n_descsz);
    notes.remove_prefix(std::min(notes.size(), padded(content + note.n_descsz)));
  }
  return {};
}

/// A callback of dl_iterate_phdr, which stops at the object that holds this code.
int take_own_build_id(dl_phdr_info* object, std::size_t /*size*/, void* id) {
  const std::span segments(object->dlpi_phdr, object->dlpi_phnum);
  const auto here = reinterpret_cast<ElfW(Addr)>(&take_own_build_id) - object->dlpi_addr;
  const auto holds_this = [here](const ElfW(Phdr) & segment) {
    return segment.p_type == PT_LOAD && here - segment.p_vaddr < segment.p_memsz;
  };
  if (std::ranges::none_of(segments, holds_this)) return 0;
  for (const ElfW(Phdr) & segment : segments) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr)
    const auto* start = reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr);
    *static_cast<std::string*>(id) +=
        build_id_among({start, segment.p_memsz}, std::max<std::size_t>(segment.p_align, 4));
  }
  return 1;
}

std::filesystem::path find_own_folder() {
  Dl_info symbol;
  link_map* entry = nullptr;
  FJ_CHECK(dladdr1(reinterpret_cast<void*>(&find_own_folder), &symbol, reinterpret_cast<void**>(&entry),
                   RTLD_DL_LINKMAP) != 0);
  // The loader has no name for the program itself.
  const char* file = entry->l_name[0] != '\0' ? entry->l_name : "/proc/self/exe";
  std::error_code unreadable;  // it is reported as a missing plug-in, if one is needed
  return std::filesystem::weakly_canonical(file, unreadable).parent_path();
}

/// The loader's name may be relative, and a plug-in may first be needed after a change of the working folder,
/// or after an update has replaced the program.
const std::filesystem::path folder_at_start = find_own_folder();

}  // namespace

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

std::filesystem::path own_folder() { return folder_at_start; }

// It is read from memory, since an update may have replaced the file.
const std::string& own_build_id() {
  static const std::string id = [] {
    std::string found;
    dl_iterate_phdr(take_own_build_id, &found);
    return found;
  }();
  return id;
}

std::vector<std::filesystem::path> places_of_plugin(std::string_view name) {
  const std::filesystem::path here = own_folder();
  return {here.parent_path() / "lib" / name, here / name};
}

}  // namespace feynjit::jit
