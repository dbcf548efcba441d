// What a command line asks for.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "service/core/process.h"
#include "service/reweight/method.h"

namespace feynjit::cli {

enum class Verb : std::uint8_t { eval, info, emit, bench, compile, reweight };
enum class Column : std::uint8_t { value, momenta, alpha_s, orders, status };
enum class Verbosity : std::uint8_t { quiet, normal, verbose };

struct Request {
  Verb verb = Verb::eval;
  Verbosity verbosity = Verbosity::normal;
  std::filesystem::path card;
  std::optional<std::filesystem::path> param_card;
  std::vector<std::filesystem::path> model_path;
  std::optional<std::string> subprocess;
  Options options;
  bool json = false;

  // eval; bench takes the energy and the seed too
  std::optional<std::filesystem::path> events;
  std::optional<std::uint64_t> random;
  std::optional<double> energy;
  std::uint64_t seed = 1;
  std::vector<Column> columns = {Column::value};

  // reweight, whose file is `events`; eval takes the helicity and the frame too
  std::filesystem::path output;
  std::optional<std::filesystem::path> process_card, reweight_card;
  std::vector<std::filesystem::path> new_param_cards;
  std::optional<reweight::Helicity> helicity;
  std::optional<reweight::Frame> frame;

  // info
  bool particles = false, parameters = false;
  std::optional<std::filesystem::path> write_param_card;

  // emit
  Stage stage = Stage::source;

  // bench
  double seconds = 2;
  std::optional<std::size_t> batch;
};

}  // namespace feynjit::cli
