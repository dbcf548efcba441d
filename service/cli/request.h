// What a command line asks for.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "service/engine/process.h"
#include "service/net/server/settings.h"
#include "service/tools/draw/page.h"
#include "service/tools/reweight/method.h"

namespace feynjit::cli {

enum class Verb : std::uint8_t {
  eval,
  info,
  check,
  emit,
  bench,
  tune,
  cache,
  compile,
  generate,
  reweight,
  numbering,
  madevent,
  draw,
  serve,
  widths,
  umami
};
/// The outputs come first, in their own order.
enum class Column : std::uint8_t {
#define FJ_NAME(name, ...) name,
  FJ_OUTPUTS(FJ_NAME, FJ_NAME)
#undef FJ_NAME
      tags,
  // The input
  subprocess,
  momenta,
  alpha_s,
  channel,
  given_helicity,
  random_helicity,
  random_colour,
  random_diagram,
};
enum class Verbosity : std::uint8_t { quiet, normal, verbose };

struct Request {
  Verb verb = Verb::eval;
  Verbosity verbosity = Verbosity::normal;
  std::filesystem::path card;        ///< or a process, or the folder of the verbs numbering and madevent
  std::optional<std::string> model;  ///< of such a process
  std::optional<std::filesystem::path> param_card;
  bool apply_launch = false;
  std::vector<std::pair<std::string, double>> settings;  ///< of --set
  std::vector<std::filesystem::path> model_path;
  std::optional<std::string> subprocess;
  std::optional<std::filesystem::path> numbering;
  Options options;
  std::vector<std::pair<std::string, std::string>> given_options;  ///< those of `options`, by key and word
  bool json = false;

  // eval; check takes the random events too, and bench their energy and seed
  std::optional<std::filesystem::path> events;
  std::optional<std::uint64_t> random;
  std::optional<double> energy;
  std::uint64_t seed = 1;
  std::vector<Column> columns = {Column::values};
  std::vector<std::string> event_parameters;  ///< the table's columns that are inputs of the model

  // reweight, whose file is `events`; eval takes the helicity and the frame too
  std::filesystem::path output;
  std::optional<std::filesystem::path> process_card, reweight_card;
  std::vector<std::filesystem::path> new_param_cards;
  std::optional<reweight::Helicity> helicity;
  std::optional<reweight::Frame> frame;

  /// It takes the energy and the output too.
  struct Generate {
    std::optional<std::filesystem::path> run_card, save, report;
    std::optional<std::uint64_t> events, seed;
  } generate;

  // info
  bool plan = false;
  bool particles = false, parameters = false;
  std::optional<std::filesystem::path> write_param_card;
  bool list_numbering = false, colour_matrix = false;
  std::optional<std::filesystem::path> write_numbering;  ///< for the verb numbering too

  // widths, which takes the output and write_param_card too
  std::vector<std::string> parents;

  // madevent
  bool restore = false;

  // draw and umami, which take the output too
  draw::PageOptions page;
  std::optional<std::string> device_name;

  server::Settings serve;

  // emit
  Stage stage = source_stage;

  // tune, whose plot is the output
  double tune_seconds = 60;

  // cache
  bool clear = false, clear_tunings = false;

  // bench
  double seconds = 2;
  std::optional<std::size_t> batch;

  [[nodiscard]] bool gives(std::string_view key) const {
    return std::ranges::any_of(given_options, [key](const auto& given) { return given.first == key; });
  }
  [[nodiscard]] bool has_column(Column column) const { return std::ranges::count(columns, column) > 0; }
};

}  // namespace feynjit::cli
