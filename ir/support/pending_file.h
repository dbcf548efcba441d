// An output file that is either as it was, or whole.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "ir/support/error.h"

namespace feynjit {

enum class FileKind : std::uint8_t {
  /// It keeps its permissions, a link to it stays one, and it survives a power cut.
  output,
  /// Only its owner may use it, whatever had its name before. Its reader must detect a power cut.
  cache_entry,
};

/// What is written goes to FILE.part-RANDOM, which takes the file's place in `commit` and vanishes without
/// it. An output that is a device or a pipe gets the bytes as they come.
class PendingFile {
 public:
  /// Throws UserError if the file can't be created.
  explicit PendingFile(const std::filesystem::path& file, FileKind kind = FileKind::output);
  ~PendingFile();
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;

  /// These three throw SystemError, as on a full disk.
  void write(std::string_view bytes);
  /// Replaces bytes that have been written.
  void overwrite(std::uint64_t offset, std::string_view bytes);
  void commit();

 private:
  void require(bool success) const;

  Location where_;
  FileKind kind_;
  std::string target_, temporary_;  ///< empty for a device or a pipe
  int descriptor_ = -1;
};

/// For the handler of a signal that ends the program.
void remove_pending_outputs() noexcept;

/// A PendingFile in one step.
void replace_file(const std::filesystem::path& file, std::string_view bytes,
                  FileKind kind = FileKind::output);

}  // namespace feynjit
