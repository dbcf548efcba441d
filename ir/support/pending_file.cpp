#include "ir/support/pending_file.h"

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace feynjit {
namespace {

/// A list that only grows, so that a signal's handler can go through it at any time.
struct TemporaryName {
  std::string name;
  const TemporaryName* next = nullptr;
};
std::atomic<const TemporaryName*> temporary_names;

void remember_temporary(const std::string& name) {
  auto* const added = new TemporaryName{name};
  while (!temporary_names.compare_exchange_weak(added->next, added)) {
  }
}

/// A device, a pipe, or a descriptor that the shell has opened. None of them can be replaced.
bool is_stream(const std::filesystem::path& file) {
  std::error_code error;
  const std::filesystem::path folder = file.parent_path();
  return std::filesystem::is_other(file, error) || folder == "/dev" || folder == "/dev/fd" ||
         folder == "/proc/self/fd";
}

/// A link stays, and its target is replaced.
std::filesystem::path target_of(const std::filesystem::path& file) {
  const Location where{file.string()};
  std::error_code error;
  if (std::filesystem::is_directory(file, error)) throw UserError(where, "this is a folder; name a file");
  auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  if (error) throw UserError(where, "cannot create the file: {}", error.message());
  return target;
}

}  // namespace

PendingFile::PendingFile(const std::filesystem::path& file, FileKind kind)
    : where_{file.string()}, kind_(kind) {
  const bool is_output = kind == FileKind::output;
  if (is_output && is_stream(file)) {
    descriptor_ = open(file.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  } else {
    // A process number would not do: threads share it, and machines and containers repeat it.
    std::uint64_t random = 0;
    require(getentropy(&random, sizeof random) == 0);
    target_ = (is_output ? target_of(file) : file).string();
    temporary_ = fmt::format("{}.part-{:016x}", target_, random);
    if (is_output) remember_temporary(temporary_);
    // Whoever may not read the old file may not read its successor either, not even half written.
    struct stat old{};
    const mode_t usual = stat(target_.c_str(), &old) == 0 ? old.st_mode & ACCESSPERMS : DEFFILEMODE;
    descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC,
                       is_output ? usual : S_IRUSR | S_IWUSR);
  }
  if (descriptor_ < 0)
    throw UserError(where_, "cannot create the file: {}", std::generic_category().message(errno));
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (!temporary_.empty()) unlink(temporary_.c_str());
}

void PendingFile::require(bool success) const {
  if (success) return;
  const std::string cause = std::generic_category().message(errno);
  throw SystemError("{}cannot write the file: {}", where_.prefix(), cause);
}

void PendingFile::write(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor_, bytes.data(), bytes.size());
    require(written >= 0 || errno == EINTR);
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

void PendingFile::overwrite(std::uint64_t offset, std::string_view bytes) {
  require(lseek(descriptor_, static_cast<off_t>(offset), SEEK_SET) >= 0);
  write(bytes);
  require(lseek(descriptor_, 0, SEEK_END) >= 0);
}

void PendingFile::commit() {
  if (temporary_.empty()) return require(close(std::exchange(descriptor_, -1)) == 0);
  if (kind_ == FileKind::output) {
    // Not every file system has permissions, so a failure is none.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & ACCESSPERMS);
    require(fsync(descriptor_) == 0);
  }
  require(close(std::exchange(descriptor_, -1)) == 0);
  require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  temporary_.clear();
}

void remove_pending_outputs() noexcept {
  for (const TemporaryName* file = temporary_names; file != nullptr; file = file->next)
    unlink(file->name.c_str());
}

void replace_file(const std::filesystem::path& file, std::string_view bytes, FileKind kind) {
  PendingFile pending(file, kind);
  pending.write(bytes);
  pending.commit();
}

}  // namespace feynjit
