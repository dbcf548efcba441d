#include "service/reweight/shared_reader.h"

#include <spdlog/spdlog.h>

namespace feynjit::lhe {

static auto fields_of(Header& header) {
  auto& [file, text] = header;
  return std::tie(file, text);
}

}  // namespace feynjit::lhe

namespace feynjit::reweight {

SharedReader::SharedReader(const std::filesystem::path& file, const ranks::Ranks& ranks)
    : ranks_(ranks), header_(ranks.from_first([&] { return reader_.emplace(file).header(); })) {}

bool SharedReader::read(lhe::Chunk& chunk, std::size_t limit, const Options& options) {
  const std::optional<double> share = reader_->share_read();
  const bool has_text = reader_->read(chunk, limit);
  if (chunk.first > 0 && options.on_step) {
    options.on_step(
        fmt::format("{} events done{}", chunk.first, share ? fmt::format(" ({:.0f}%)", 100 * *share) : ""));
  }
  if (chunk.first == 0 && !has_text) spdlog::warn("{}: the file has no events", header_.file);
  return has_text;
}

}  // namespace feynjit::reweight
