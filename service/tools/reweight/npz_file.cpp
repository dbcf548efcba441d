#include "service/tools/reweight/npz_file.h"

#include <algorithm>
#include <array>
#include <bit>
#include <new>

#include <zlib.h>

namespace feynjit::reweight {
namespace {

static_assert(std::endian::native == std::endian::little);

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

constexpr U16 zip64_version = 45, array_header_bytes = 128;
/// It stands for a number that the zip64 form gives.
constexpr U32 see_zip64 = UINT32_MAX;

std::string little_endian(auto... numbers) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&numbers), sizeof numbers), ...);
  return bytes;
}

template <class Item>
std::string_view as_characters(std::span<const Item> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

U32 checksum_of(U32 before, std::string_view bytes) {
  return bytes.empty() ? before : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

std::u32string code_points(const std::string& text) {
  std::u32string points;
  for (const char character : text) {
    const auto byte = static_cast<unsigned char>(character);
    const int ones = std::countl_one(byte);
    if (ones != 1 || points.empty()) points.push_back(0);
    points.back() = points.back() << 6U | (byte & 0x7FU >> ones);
  }
  return points;
}

}  // namespace

NpzFile::NpzFile(const std::filesystem::path& file) : file_(file) {}

void NpzFile::write(std::string_view bytes) {
  file_.write(bytes);
  size_ += bytes.size();
}

std::string NpzFile::array_header(const Member& member) {
  const std::string shape = member.columns
                                ? fmt::format("{}, {}", member.items / *member.columns, *member.columns)
                                : fmt::format("{},", member.items);
  constexpr U16 length = array_header_bytes - 10;
  return "\x93NUMPY" + little_endian(U16{1}, length) +
         fmt::format(
             "{:{}}\n",
             fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({})}}", member.type, shape),
             length - 1);
}

std::string NpzFile::entry(const Member& member, bool in_directory) {
  constexpr U16 no_flags = 0, midnight = 0, first_of_1980 = 33;
  std::string sizes = little_endian(member.bytes, member.compressed);
  if (in_directory) sizes += little_endian(member.start);
  const std::string extra = little_endian(U16{1}, static_cast<U16>(sizes.size())) + sizes;
  return (in_directory ? "PK\1\2" + little_endian(zip64_version) : "PK\3\4") +
         little_endian(zip64_version, no_flags, U16{Z_DEFLATED}, midnight, first_of_1980, member.checksum,
                       see_zip64, see_zip64, static_cast<U16>(member.name.size()),
                       static_cast<U16>(extra.size())) +
         (in_directory ? little_endian(U16{}, U16{}, U16{}, U32{}, see_zip64) : "") + member.name + extra;
}

void NpzFile::begin(const std::string& name, std::string type, std::optional<std::size_t> columns) {
  end_member();
  members_.push_back({name + ".npy", std::move(type), columns, size_});
  write(entry(members_.back(), false));
  // The array's header is a block that is not compressed, so that its shape can be filled in at the end.
  write(little_endian(char{}, array_header_bytes, static_cast<U16>(~array_header_bytes)));
  write(array_header(members_.back()));
  stream_ = std::shared_ptr<z_stream>(new z_stream{}, [](z_stream* stream) {
    deflateEnd(stream);
    delete stream;
  });
  // Digits don't compress, and this quickly takes out the columns of zeros.
  constexpr int raw_window = -15, usual_memory = 8;
  if (deflateInit2(stream_.get(), 1, Z_DEFLATED, raw_window, usual_memory, Z_RLE) != Z_OK)
    throw std::bad_alloc();
}

void NpzFile::compress(std::string_view bytes, int flush) {
  std::array<char, 1 << 16> buffer{};
  stream_->next_in = reinterpret_cast<const Bytef*>(bytes.data());
  stream_->avail_in = static_cast<uInt>(bytes.size());
  do {
    stream_->next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_->avail_out = buffer.size();
    FJ_CHECK(deflate(stream_.get(), flush) != Z_STREAM_ERROR);
    write({buffer.data(), buffer.size() - stream_->avail_out});
  } while (stream_->avail_out == 0);
}

void NpzFile::add_items(std::string_view bytes, std::size_t items) {
  constexpr std::size_t most_at_once = 1 << 30;
  Member& member = members_.back();
  member.items += items;
  member.bytes += bytes.size();
  member.checksum = checksum_of(member.checksum, bytes);
  for (std::size_t first = 0; first < bytes.size(); first += most_at_once)
    compress(bytes.substr(first, most_at_once), Z_NO_FLUSH);
}

void NpzFile::end_member() {
  if (!stream_) return;
  compress({}, Z_FINISH);
  stream_.reset();
  constexpr U64 block_header_bytes = 5;
  Member& member = members_.back();
  const std::string header = array_header(member);
  const U64 data_start = member.start + entry(member, false).size();
  member.checksum =
      crc32_combine(checksum_of(0, header), member.checksum, static_cast<z_off_t>(member.bytes));
  member.bytes += header.size();
  member.compressed = size_ - data_start;
  file_.overwrite(member.start, entry(member, false));
  file_.overwrite(data_start + block_header_bytes, header);
}

void NpzFile::begin_table(const std::string& name, std::size_t columns) { begin(name, "<f8", columns); }

void NpzFile::append(std::span<const double> numbers) { add_items(as_characters(numbers), numbers.size()); }

void NpzFile::add(const std::string& name, std::span<const double> numbers) {
  begin(name, "<f8", std::nullopt);
  append(numbers);
}

void NpzFile::add(const std::string& name, std::span<const std::string> texts) {
  std::size_t longest = 1;
  for (const std::string& text : texts) longest = std::max(longest, code_points(text).size());
  begin(name, fmt::format("<U{}", longest), std::nullopt);
  for (const std::string& text : texts) {
    std::u32string points = code_points(text);
    points.resize(longest);
    add_items(as_characters<char32_t>(points), 1);
  }
}

void NpzFile::commit() {
  end_member();
  const U64 directory = size_, count = members_.size();
  for (const Member& member : members_) write(entry(member, true));
  const U64 end = size_;
  constexpr U64 rest_of_record = 44;
  constexpr U32 first_disk = 0, disks = 1;
  write("PK\6\6" + little_endian(rest_of_record, zip64_version, zip64_version, first_disk, first_disk, count,
                                 count, end - directory, directory));
  write("PK\6\7" + little_endian(first_disk, end, disks));
  write("PK\5\6" + little_endian(first_disk, static_cast<U16>(count), static_cast<U16>(count), see_zip64,
                                 see_zip64, U16{}));
  file_.commit();
}

}  // namespace feynjit::reweight
