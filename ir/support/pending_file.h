// An output file that is either as it was, or whole.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit {

/// What is written takes the file's place in `commit`, and vanishes without it. Where the file system has
/// nameless files, that holds for a process that is killed too; elsewhere it leaves FILE.PID.part.
class PendingFile {
 public:
  /// Throws UserError if the file can't be created.
  explicit PendingFile(const std::filesystem::path& file);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// These two throw SystemError, as on a full disk.
  void write(std::string_view bytes);
  void commit();

 private:
  void require(bool success) const;

  Location where_;
  std::string target_, temporary_;
  int descriptor_ = -1;
  bool has_name_ = false;
};

}  // namespace feynjit
