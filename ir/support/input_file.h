// The one reader of the user's files: their text, unpacked if it is gzip, without a byte-order mark.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace feynjit {

/// From now on InputFile refuses this file, under any name, since the program is going to replace it. No
/// other thread may be reading.
void reserve_for_output(const std::filesystem::path& file);

/// Whether two names stand for one plain file. An `input` of "-" is standard input.
bool is_same_file(const std::filesystem::path& input, const std::filesystem::path& other);

class InputFile {
 public:
  /// "-" is standard input. Throws UserError if the file cannot be opened.
  explicit InputFile(const std::filesystem::path& file);

  /// Appends a block to `text`. False at the end, or at a fault.
  bool append_to(std::string& text);
  /// Why the text ended early; empty if it did not.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// From 0 to 1; none for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  std::string name_, fault_;
  std::uint64_t size_ = 0;
  bool is_at_start_ = true;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace feynjit
