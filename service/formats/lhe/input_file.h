// The bytes of a file, unpacked if it is gzip.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>

struct gzFile_s;

namespace feynjit::lhe {

class InputFile {
 public:
  /// "-" is standard input.
  explicit InputFile(const std::filesystem::path& file);

  /// Appends a block to `text`. False at the end, or at a fault.
  bool append_to(std::string& text);
  /// Why the bytes ended early; empty if they did not.
  [[nodiscard]] const std::string& fault() const { return fault_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// From 0 to 1; none for a pipe.
  [[nodiscard]] std::optional<double> share_read() const;

 private:
  std::string name_, fault_;
  std::uint64_t size_ = 0;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> file_;
};

}  // namespace feynjit::lhe
