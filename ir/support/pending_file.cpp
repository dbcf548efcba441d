#include "ir/support/pending_file.h"

#include <cerrno>
#include <cstdio>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace feynjit {
namespace {

/// The only way to name a nameless file without privileges.
constexpr const char* descriptors = "/proc/self/fd";

/// A link stays, and its target is replaced.
std::filesystem::path target_of(const std::filesystem::path& file) {
  const Location where{file.string()};
  std::error_code error;
  if (std::filesystem::exists(file, error) && !std::filesystem::is_regular_file(file, error)) {
    throw UserError(where, "cannot replace this, since it is not a plain file");
  }
  auto target = std::filesystem::weakly_canonical(std::filesystem::absolute(file, error), error);
  if (error) throw UserError(where, "cannot create the file: {}", error.message());
  return target;
}

}  // namespace

PendingFile::PendingFile(const std::filesystem::path& file, FileKind kind)
    : where_{file.string()}, kind_(kind) {
  const std::filesystem::path target = kind == FileKind::output ? target_of(file) : file;
  const mode_t permissions = kind == FileKind::output ? DEFFILEMODE : S_IRUSR | S_IWUSR;
  // A process number would not do: threads share it, and machines and containers repeat it.
  std::uint64_t random = 0;
  require(getentropy(&random, sizeof random) == 0);
  target_ = target.string();
  temporary_ = fmt::format("{}.part-{:016x}", target_, random);
  if (access(descriptors, X_OK) == 0)
    descriptor_ = open(target.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, permissions);
  if (descriptor_ >= 0) return;
  descriptor_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, permissions);
  if (descriptor_ < 0)
    throw UserError(where_, "cannot create the file: {}", std::generic_category().message(errno));
  has_name_ = true;
}

PendingFile::~PendingFile() {
  if (descriptor_ >= 0) close(descriptor_);
  if (has_name_) unlink(temporary_.c_str());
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

void PendingFile::commit() {
  if (kind_ == FileKind::output) {
    // Not every file system has permissions, so a failure is none.
    if (struct stat old{}; stat(target_.c_str(), &old) == 0) fchmod(descriptor_, old.st_mode & ACCESSPERMS);
    require(fsync(descriptor_) == 0);
  }
  if (!has_name_) {
    const std::string self = fmt::format("{}/{}", descriptors, descriptor_);
    require(linkat(AT_FDCWD, self.c_str(), AT_FDCWD, temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0);
    has_name_ = true;
  }
  require(close(std::exchange(descriptor_, -1)) == 0);
  require(std::rename(temporary_.c_str(), target_.c_str()) == 0);
  has_name_ = false;
}

void replace_file(const std::filesystem::path& file, std::string_view bytes, FileKind kind) {
  PendingFile pending(file, kind);
  pending.write(bytes);
  pending.commit();
}

}  // namespace feynjit
