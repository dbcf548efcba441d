#include "tests/engine/cases.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "ir/support/files.h"
#include "ir/support/text.h"
#include "ir/support/thread_pool.h"

namespace feynjit::testing {
namespace {

void add_event(Case& reference, std::string_view line) {
  Values numbers;
  for (const std::string_view word : split_words(line)) numbers.push_back(parse_double(word).value());
  Sample& sample = reference.sample;
  sample.width = numbers.size() - 2;
  sample.momenta.insert(sample.momenta.end(), numbers.begin(), numbers.end() - 2);
  sample.alpha_s.push_back(numbers[sample.width]);
  reference.expected.push_back(numbers.back());
}

std::string fault_of(const Trial& trial) {
  const Case reference = read_case(trial.name);
  Process process = load(reference, trial.options);
  if (process.subprocesses().size() != 1)
    return fmt::format("{} subprocesses", process.subprocesses().size());
  if (const std::uint64_t found = process.subprocesses()[0].diagrams; found != reference.diagrams) {
    return fmt::format("{} diagrams, not {}", found, reference.diagrams);
  }
  if (const std::uint64_t found = process.summary(0).denominator; found != reference.denominator) {
    return fmt::format("a denominator of {}, not {}", found, reference.denominator);
  }
  const Values values = evaluate(process, reference.sample);
  const double error = distance(values, reference.expected);
  if (error <= std::max(reference.tolerance, tolerance_of(trial.options.precision))) return {};
  return fmt::format("off by {:.2g}: {}, not {}", error, fmt::join(values, " "),
                     fmt::join(reference.expected, " "));
}

}  // namespace

Events Sample::events() const {
  return {.count = size(), .momenta = momenta.data(), .alpha_s = alpha_s.data()};
}

Sample Sample::slice(std::size_t first, std::size_t count) const {
  const auto rows = std::span(momenta).subspan(first * width, count * width);
  const auto couplings = std::span(alpha_s).subspan(first, count);
  return {width, {rows.begin(), rows.end()}, {couplings.begin(), couplings.end()}};
}

void Sample::append(const Sample& more) {
  momenta.insert(momenta.end(), more.momenta.begin(), more.momenta.end());
  alpha_s.insert(alpha_s.end(), more.alpha_s.begin(), more.alpha_s.end());
}

Values Sample::columns(std::size_t stride) const {
  Values numbers(width * stride, NAN);
  for (std::size_t k = 0; k < momenta.size(); ++k) numbers[k % width * stride + k / width] = momenta[k];
  return numbers;
}

std::filesystem::path data_folder() { return source_folder() / "tests" / "data"; }

std::vector<std::string> case_names(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(data_folder() / folder)) {
    names.push_back(file.path().stem());
  }
  std::ranges::sort(names);
  return names;
}

Case read_case(const std::string& name) {
  const std::filesystem::path own = data_folder() / "reference" / (name + ".txt");
  const std::string text = read_text_file(exists(own) ? own : data_folder() / "external" / own.filename());
  Case reference;
  for (const std::string_view line : split_lines(text)) {
    const std::string_view key = line.substr(0, line.find(':'));
    const std::string_view value = trim(line.substr(std::min(key.size() + 1, line.size())));
    if (key == "card") reference.card = value;
    if (key == "diagrams") reference.diagrams = parse_count(value).value();
    if (key == "denominator") reference.denominator = parse_count(value).value();
    if (key == "tolerance") reference.tolerance = parse_double(value).value();
    if (key == "event") add_event(reference, value);
    if (key != "set") continue;
    for (const std::string_view word : split_words(value)) {
      const auto sides = split(word, '=');
      reference.settings.emplace_back(sides.at(0), parse_double(sides.at(1)).value());
    }
  }
  FJ_CHECK(!reference.expected.empty());
  return reference;
}

std::filesystem::path published_models() { return source_folder() / ".." / "shared" / "models"; }

bool has_published_models() {
  if (is_directory(published_models())) return true;
  skip("published UFO models: no folder ../shared/models");
  return false;
}

ProcessCard read_card(std::string_view text) {
  // `sm` means the built-in tables, whatever else is at hand.
  std::vector<std::filesystem::path> folders = {data_folder() / "models"};
  const bool is_standard = !text.starts_with("import model") || text.starts_with("import model sm");
  if (!is_standard) folders.push_back(published_models());
  return parse_process_card(text, "card", folders);
}

Process load(std::string_view card, Options options) { return {read_card(card), std::move(options)}; }

Process load(const Case& reference, Options options) {
  Process process = load(reference.card, std::move(options));
  for (const auto& [name, value] : reference.settings) set_parameter(process, name, value);
  return process;
}

void set_parameter(Process& process, std::string_view name, double value) {
  Parameters parameters = process.parameters();
  parameters.set(name, value);
  process.set_parameters(std::move(parameters));
}

Sample random_sample(Process& process, std::size_t count, std::size_t subprocess, double energy) {
  const SubprocessInfo& info = process.subprocesses().at(subprocess);
  const std::size_t width = 4 * (info.incoming.size() + info.outgoing.size());
  Sample sample{width, Values(width * count), Values(count)};
  process.random_events(subprocess, {.count = count, .energy = energy}, Memory::host, sample.momenta.data(),
                        sample.alpha_s.data());
  return sample;
}

Values evaluate(Process& process, const Sample& sample, std::size_t subprocess) {
  Values values(sample.size(), NAN);
  process.evaluate(subprocess, sample.events(), {.values = values.data()});
  return values;
}

double distance(std::span<const double> found, std::span<const double> expected) {
  FJ_CHECK(found.size() == expected.size());
  double largest = 0;
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (found[k] == expected[k]) continue;
    const double error = std::abs(found[k] / expected[k] - 1);
    largest = std::isnan(error) ? HUGE_VAL : std::max(largest, error);
  }
  return largest;
}

bool same_bits(std::span<const double> left, std::span<const double> right) {
  return std::ranges::equal(std::as_bytes(left), std::as_bytes(right));
}

double tolerance_of(Precision precision) {
  if (precision == Precision::mixed) return 1e-6;
  return precision == Precision::fp32 ? 1e-3 : 1e-10;
}

std::string describe(const Options& options) {
  std::string text;
  const auto add = [&text](auto choice, std::initializer_list<const char*> words) {
    text += std::data(words)[static_cast<std::size_t>(choice)];
  };
  add(options.backend, {"cpu", "cuda", "hip", "interpreter"});
  add(options.precision, {"", ", mixed", ", float", ", quad"});
  add(options.fusion.value_or(Fusion::automatic), {"", ", split", ", fused"});
  add(options.unroll, {"", ", unrolled", ", tables"});
  add(options.colour_sum, {"", ", colour sum in the kernel", ", blas", ", tensor cores"});
  add(options.graphs, {"", ", graphs", ", no graphs"});
  if (options.rescue > 0) text += ", with a rescue";
  if (options.diagrams_per_group) text += fmt::format(", groups of {}", *options.diagrams_per_group);
  if (const LaunchShape& shape = options.shape;
      shape.events_per_block + shape.threads_per_block + shape.tile > 0) {
    text += fmt::format(", {} events, {} threads, tile {}", shape.events_per_block, shape.threads_per_block,
                        shape.tile);
  }
  if (!options.cpu_arch.empty()) text += ", " + options.cpu_arch;
  return text;
}

std::vector<Trial> trials(const std::vector<std::string>& names, const std::vector<Options>& choices) {
  std::vector<Trial> list;
  for (const Options& options : choices) {
    for (const std::string& name : names) list.push_back({name, options});
  }
  return list;
}

void check_each(const std::vector<Trial>& list, const std::function<std::string(const Trial&)>& work) {
  REQUIRE(!list.empty());
  std::vector<std::string> faults(list.size());
  ThreadPool pool(std::clamp(static_cast<int>(std::thread::hardware_concurrency()), 1, 16));
  pool.for_each(list.size(), [&](std::size_t k, int /*thread*/) {
    try {
      faults[k] = work(list[k]);
    } catch (const std::exception& error) {
      faults[k] = fmt::format("it threw: {}", error.what());
    }
  });
  for (std::size_t k = 0; k < list.size(); ++k) {
    const bool passes = faults[k].empty();
    CHECK_MESSAGE(passes, list[k].name, " (", describe(list[k].options), "): ", faults[k]);
  }
}

void check(const std::vector<Trial>& list) { check_each(list, fault_of); }

void check_bad_events(Process& process) {
  Sample sample = random_sample(process, 200);
  Values expected = evaluate(process, sample);
  std::vector<EventStatus> expected_status(sample.size(), EventStatus::ok), status(sample.size());
  sample.momenta[3 * sample.width + 9] = NAN;
  sample.momenta[64 * sample.width] = HUGE_VAL;
  sample.alpha_s[199] = -0.1;
  std::fill_n(&sample.momenta[100 * sample.width], 2 * sample.width, 0);
  // Top quarks back to back, and gluons without energy.
  const double momentum = std::sqrt(500. * 500 - 173 * 173);
  std::ranges::copy(Values{500, 0, 0, 500, 500, 0, 0, -500, 500, momentum, 0, 0, 500, -momentum, 0, 0},
                    &sample.momenta[100 * sample.width]);
  Values values(sample.size());
  process.evaluate(0, sample.events(), {values.data(), status.data()});
  for (const std::size_t bad : {3, 64, 100, 101, 199}) {
    CHECK(!std::isfinite(values[bad]));
    values[bad] = expected[bad];
    expected_status[bad] = EventStatus::bad_input;
  }
  expected_status[100] = EventStatus::not_finite;
  expected_status[101] = EventStatus::bad_momenta;
  CHECK(same_bits(values, expected));
  CHECK(status == expected_status);
}

void check_narrow_resonance(Backend backend) {
  constexpr double mass = 125, width = 0.004;
  const auto across_the_peak = [](Options options) {
    Process process = load("generate b b~ > h > ta+ ta- a", std::move(options));
    set_parameter(process, "WH", width);
    Values values;
    for (const double widths : {-2.0, -0.5, 0.0, 0.3, 1.0}) {
      const Values more = evaluate(process, random_sample(process, 20, 0, mass + widths * width));
      values.insert(values.end(), more.begin(), more.end());
    }
    return values;
  };
  const Values expected = across_the_peak({.backend = Backend::interpreter});
  for (const Precision precision : {Precision::mixed, Precision::fp32}) {
    for (const Switch unroll : {Switch::on, Switch::off}) {
      const Options options{.backend = backend, .precision = precision, .unroll = unroll};
      INFO(describe(options));
      CHECK(distance(across_the_peak(options), expected) < tolerance_of(precision));
    }
  }
}

const std::vector<std::string>& cases_of_every_kind() {
  static const std::vector<std::string> names = {
      "gg_ttg",                      // massive fermions, triplets and octets
      "qcd_gg_ggg",                  // identical gluons, the four-gluon vertex
      "ww_ww",                       // massive vectors
      "higgs_hh_hh",                 // scalars alone, without a coupling that runs
      "cms_top",                     // complex masses and couplings, Weyl spinors
      "decay_t_chain",               // one incoming leg, a decay chain
      "pol_decaying_w_left",         // a polarised propagator
      "pol_incoming_vectors",        // polarised legs
      "orders_squared_equal",        // interference alone
      "edge_axis_massless",          // momenta along the axis
      "scalars_five_legs",           // a vertex with five legs
      "majorana_clashing_vector",    // clashing arrows
      "majorana_negative_mass",      //
      "contact_octet_identical",     // four fermions
      "tensor_chain",                // spin 2 inside
      "tensor_incoming",             // and outside
      "colours_sextet_and_epsilon",  //
      "colours_d_tensor",            //
      "parity_epsilon_gamma5",       //
      "propagators_fermion",         // a model's own propagator
      "spin32_dirac_pair",           // spin 3/2 inside and outside
      "spin32_majorana_exchange",    //
      "form_factors_complex",        //
      "form_factors_functions",      // every operation of Code
  };
  return names;
}

}  // namespace feynjit::testing
