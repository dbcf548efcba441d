#include "service/hosts/stamp/stamp.h"

#include <fstream>
#include <sstream>
#include <stdexcept>

namespace feynjit {
namespace {

constexpr std::string_view signature = " feynjit stamp ", version = "1\n";
constexpr std::size_t length_digits = 20;
constexpr std::streamoff trailer_size = length_digits + signature.size() + version.size();

[[noreturn]] void reject(const std::string& cause) {
  throw std::runtime_error("the library's configuration " + cause + "; make the library again");
}

/// False unless all of them were there.
bool read_bytes(std::istream& stream, std::string& bytes, std::streamoff count) {
  bytes.resize(count);
  return static_cast<bool>(stream.read(bytes.data(), count));
}

}  // namespace

void Stamp::add(std::string key, std::string value) {
  entries.emplace_back(std::move(key), std::move(value));
}

void Stamp::add_integers(std::string key, const std::vector<std::int32_t>& values) {
  std::string words;
  for (const std::int32_t value : values) words += std::to_string(value) + ' ';
  add(std::move(key), std::move(words));
}

std::optional<std::string> Stamp::find(std::string_view key) const {
  for (const auto& [name, value] : entries) {
    if (name == key) return value;
  }
  return std::nullopt;
}

std::string Stamp::text(std::string_view key) const {
  if (std::optional<std::string> value = find(key)) return *std::move(value);
  throw std::runtime_error("the library's configuration lacks '" + std::string(key) + "'");
}

std::vector<std::int32_t> Stamp::integers(std::string_view key) const {
  std::istringstream words(text(key));
  words.imbue(std::locale::classic());
  std::vector<std::int32_t> values;
  while (!(words >> std::ws).eof()) {
    if (!(words >> values.emplace_back())) reject("is damaged");
  }
  return values;
}

std::int32_t Stamp::integer(std::string_view key) const {
  const std::vector<std::int32_t> values = integers(key);
  if (values.size() != 1) reject("is damaged");
  return values[0];
}

std::string Stamp::encode() const {
  std::string bytes;
  for (const auto& [key, value] : entries)
    bytes += '\n' + key + ' ' + std::to_string(value.size()) + '\n' + value;
  const std::string length = std::to_string(bytes.size());
  return bytes.append(length_digits - length.size(), '0').append(length).append(signature).append(version);
}

Stamp Stamp::read(const std::filesystem::path& file) {
  std::ifstream stream;
  stream.imbue(std::locale::classic());
  stream.open(file, std::ios::binary);
  if (!stream) reject("cannot be read");
  const std::streamoff end = stream.seekg(-trailer_size, std::ios::end).tellg();
  std::streamoff length = 0;
  std::string tail;
  if (!(stream >> length) || !read_bytes(stream, tail, trailer_size - length_digits) ||
      !tail.starts_with(signature)) {
    reject("is missing, as after `strip`");
  }
  if (!tail.ends_with(version)) reject("has an unknown version, " + tail.substr(signature.size(), 1));
  if (length < 0 || length > end) reject("is damaged");

  Stamp stamp;
  stream.seekg(end - length);
  while (stream.tellg() != end) {
    auto& [key, value] = stamp.entries.emplace_back();
    const bool has_head = stream >> key >> length && stream.get() == '\n';
    if (!has_head || length < 0 || length > end - stream.tellg() || !read_bytes(stream, value, length)) {
      reject("is damaged");
    }
  }
  return stamp;
}

}  // namespace feynjit
