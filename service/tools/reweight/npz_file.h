// NumPy's .npz: a zip archive of arrays. It is written whole or not at all, and an array needs no memory.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "ir/support/pending_file.h"

struct z_stream_s;

namespace feynjit::reweight {

class NpzFile {
 public:
  explicit NpzFile(const std::filesystem::path& file);

  /// Opens a table of doubles, which ends when the next array begins.
  void begin_table(const std::string& name, std::size_t columns);
  /// Whole rows.
  void append(std::span<const double> numbers);
  void add(const std::string& name, std::span<const double> numbers);
  /// They must be UTF-8.
  void add(const std::string& name, std::span<const std::string> texts);
  void commit();

 private:
  struct Member {
    std::string name, type;
    std::optional<std::size_t> columns;
    std::uint64_t start = 0, items = 0, bytes = 0, compressed = 0;
    std::uint32_t checksum = 0;
  };

  void begin(const std::string& name, std::string type, std::optional<std::size_t> columns);
  void add_items(std::string_view bytes, std::size_t items);
  void compress(std::string_view bytes, int flush);
  void end_member();
  void write(std::string_view bytes);
  static std::string array_header(const Member& member);
  /// The zip header, in the archive's directory or else in front of the member.
  static std::string entry(const Member& member, bool in_directory);

  PendingFile file_;
  std::shared_ptr<z_stream_s> stream_;  ///< null between members
  std::vector<Member> members_;
  std::uint64_t size_ = 0;
};

}  // namespace feynjit::reweight
