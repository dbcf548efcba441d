#include "ir/support/input_file.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>
#include <vector>

#include <unistd.h>
#include <zlib.h>

#include "ir/support/error.h"
#include "ir/support/text.h"

namespace feynjit {
namespace {

constexpr unsigned block_size = 1U << 18U;

std::vector<std::filesystem::path> reserved_outputs;

std::string describe_fault(int code) {
  if (code == Z_ERRNO) return "cannot read the file: " + std::generic_category().message(errno);
  return code == Z_BUF_ERROR ? "the compressed file is truncated" : "the compressed data is damaged";
}

/// Empty unless the file begins as one of the formats that people take for text or gzip.
std::string describe_other_format(std::string_view start) {
  for (const auto& [mark, format] : {std::pair{"\3757zXZ", "packed with xz; unpack it, or use gzip"},
                                     {"BZh", "packed with bzip2; unpack it, or use gzip"},
                                     {"\x28\xB5\x2F\xFD", "packed with zstd; unpack it, or use gzip"},
                                     {"PK\3\4", "a zip archive or a workbook; unpack it, or save it as CSV"},
                                     {"\x93NUMPY", "a NumPy array; write it with numpy.savetxt"},
                                     {"\xFF\xFE", "in UTF-16; save it as UTF-8"},
                                     {"\xFE\xFF", "in UTF-16; save it as UTF-8"}}) {
    if (start.starts_with(mark)) return fmt::format("the file is {}", format);
  }
  return {};
}

}  // namespace

void reserve_for_output(const std::filesystem::path& file) { reserved_outputs.push_back(file); }

bool is_same_file(const std::filesystem::path& input, const std::filesystem::path& other) {
  std::error_code absent;
  return std::filesystem::is_regular_file(other, absent) &&
         std::filesystem::equivalent(input == "-" ? "/dev/stdin" : input, other, absent);
}

InputFile::InputFile(const std::filesystem::path& file)
    : name_(file == "-" ? "<stdin>" : file.string()),
      file_(file == "-" ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(file.c_str(), "rbe"), gzclose) {
  if (!file_) throw UserError({name_}, "cannot read the file: {}", std::generic_category().message(errno));
  for (const std::filesystem::path& output : reserved_outputs) {
    if (is_same_file(file, output))
      throw UserError({output.string()}, "this is the input {}, which would be lost; write to another file",
                      name_);
  }
  // zlib skips its own buffer for a read of twice the size.
  gzbuffer(file_.get(), block_size / 2);
  std::error_code is_no_plain_file;
  if (const auto size = std::filesystem::file_size(file, is_no_plain_file); !is_no_plain_file) size_ = size;
}

bool InputFile::append_to(std::string& text) {
  if (!fault_.empty() || gzeof(file_.get()) != 0) return false;
  const std::size_t kept = text.size();
  text.resize(kept + block_size);
  const int count = gzread(file_.get(), &text[kept], block_size);
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code != Z_OK) fault_ = describe_fault(code);
  text.resize(kept + static_cast<std::size_t>(std::max(count, 0)));
  if (std::exchange(is_at_start_, false)) {
    const std::string_view start = std::string_view(text).substr(kept);
    if (std::string other = describe_other_format(start); !other.empty()) {
      fault_ = std::move(other);
      text.resize(kept);
    } else if (start.starts_with(byte_order_mark)) {
      text.erase(kept, byte_order_mark.size());
    }
  }
  // A crash of the file system leaves runs of zeros, which may hide whole events.
  if (const std::size_t zero = text.find('\0', kept); zero != std::string::npos) {
    text.resize(zero);
    fault_ = "the file holds NUL characters, so it is damaged or not plain text; save it as UTF-8";
  }
  return text.size() > kept;
}

std::optional<double> InputFile::share_read() const {
  if (size_ == 0) return std::nullopt;
  return static_cast<double>(gzoffset(file_.get())) / static_cast<double>(size_);
}

}  // namespace feynjit
