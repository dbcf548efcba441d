// The configuration that turns a prebuilt template into a library of its own, with no compiler.
//
// It follows the template's last byte, where the dynamic loader and the linker never look:
//   for each entry "\nKEY LENGTH\n" and its bytes; then the length of all that in 20 digits, and
//   " feynjit stamp VERSION\n".
// Templates link this file, so it needs nothing but the standard library.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace feynjit {

struct Stamp {
  /// In order. A key has no white space, and may repeat.
  std::vector<std::pair<std::string, std::string>> entries;

  void add(std::string key, std::string value);
  void add_integers(std::string key, const std::vector<std::int32_t>& values);

  [[nodiscard]] std::optional<std::string> find(std::string_view key) const;
  /// These three throw std::runtime_error if the key is absent, or its value is of another kind.
  [[nodiscard]] std::string text(std::string_view key) const;
  [[nodiscard]] std::vector<std::int32_t> integers(std::string_view key) const;
  [[nodiscard]] std::int32_t integer(std::string_view key) const;

  /// The bytes to append to a template.
  [[nodiscard]] std::string encode() const;
  /// Throws std::runtime_error if the file has no stamp, a damaged one, or one of another version.
  static Stamp read(const std::filesystem::path& file);
};

}  // namespace feynjit
