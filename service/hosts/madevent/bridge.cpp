#include "service/hosts/madevent/bridge.h"

#include <algorithm>
#include <cstdlib>
#include <numbers>
#include <stdexcept>

#include <fmt/core.h>

#include "service/hosts/madevent/helicity_sum.h"
#include "service/hosts/madevent/run_settings.h"
#include "service/hosts/stamp/lost_events.h"
#include "service/hosts/stamp/stamped_process.h"

namespace feynjit::madevent {
namespace {

namespace fs = std::filesystem;

/// MadEvent runs in a P directory or in one below it.
fs::path find_generated_folder() {
  for (const char* folder : {"..", "../..", "../../.."}) {
    if (fs::exists(fs::path(folder) / "Cards/param_card.dat")) return folder;
  }
  throw std::runtime_error("there is no Cards/param_card.dat in any of the three folders above " +
                           fs::current_path().string() + "; run madevent in its P directory");
}

/// Found anew in each run, so that the folder may move, as a gridpack does.
std::vector<std::string> own_model_path(const fs::path& folder) {
  const std::optional<std::string> within = own_stamp().find("model-path-in-folder");
  if (!within) return {};
  return {(folder / *within).string()};
}

StampedProcess::Options options_for(const RunSettings& settings) {
  return {{"small-width-treatment", fmt::format("{}", settings.small_width_treatment)},
          {"bwcutoff", fmt::format("{}", settings.bwcutoff)}};
}

class Bridge {
 public:
  Bridge(std::size_t events, const fs::path& folder, const RunSettings& settings)
      : process_(own_model_path(folder), options_for(settings)),
        diagram_of_config_(own_stamp().integers("diagram-of-config")),
        alpha_s_(events),
        plain_values_(events),
        colour_channels_(events),
        status_(events) {
    check(FJ_ENGINE(fj_read_param_card)(process_.handle(), (folder / "Cards/param_card.dat").c_str()));
    report_warnings();
    if (settings.polarisation != std::array{0., 0.} || own_stamp().integer("is-signed") != 0) {
      helicity_sum_.emplace(own_stamp().integers("helicities"), own_stamp().integer("legs"),
                            settings.polarisation);
      helicity_values_.resize(events * helicity_sum_->size());
    }
  }

  void prepare() {
    check(FJ_ENGINE(fj_compile)(process_.handle(), process_.subprocess(), FJ_DETAIL_DIAGRAMS));
    report_warnings();
  }

  void evaluate(const Sequence& sequence) {
    std::transform(sequence.strong_couplings, sequence.strong_couplings + alpha_s_.size(), alpha_s_.begin(),
                   [](double g) { return g * g / (4 * std::numbers::pi); });
    fj_events events = FJ_INIT(fj_events);
    events.count = alpha_s_.size();
    events.momenta = sequence.momenta;
    events.alpha_s = alpha_s_.data();
    events.channel = sequence.channels;
    events.colour_channel = colour_channels(sequence.colour_configs);
    events.random_helicity = sequence.random_helicity;
    events.random_colour = sequence.random_colour;

    fj_results results = FJ_INIT(fj_results);
    results.values = sequence.channels != nullptr ? plain_values_.data() : sequence.values;
    results.weighted = sequence.channels != nullptr ? sequence.values : nullptr;
    results.helicity = sequence.helicities;
    results.colour = sequence.colours;
    results.helicity_values.data = helicity_sum_ ? helicity_values_.data() : nullptr;
    results.status = status_.data();
    check(FJ_ENGINE(fj_evaluate)(process_.handle(), process_.subprocess(), &events, &results));
    report_warnings();
    inspect_status(sequence);
    if (helicity_sum_) sum_helicities(*helicity_sum_, sequence);
  }

 private:
  static std::string name_of(std::size_t event) {
    return "event " + std::to_string(event + 1) + " of the batch";
  }

  const std::int32_t* colour_channels(const std::int32_t* configs) {
    if (configs == nullptr) return nullptr;
    for (std::size_t event = 0; event < colour_channels_.size(); ++event) {
      const std::int32_t config = configs[event];
      if (config < 0 || config > std::ssize(diagram_of_config_)) {
        throw std::runtime_error(name_of(event) + ": igraph " + std::to_string(config) +
                                 " is not one of the " + std::to_string(diagram_of_config_.size()) +
                                 " configurations");
      }
      colour_channels_[event] = config == 0 ? 0 : diagram_of_config_[config - 1];
    }
    return colour_channels_.data();
  }

  /// As in the Fortran, the channel's share and the colour stay those of the plain sum.
  void sum_helicities(const HelicitySum& sum, const Sequence& sequence) const {
    for (std::size_t event = 0; event < status_.size(); ++event) {
      if (status_[event] != FJ_EVENT_OK) continue;
      const auto [value, helicity] = sum(std::span(helicity_values_).subspan(event * sum.size(), sum.size()),
                                         sequence.random_helicity[event]);
      const bool has_share = sequence.channels != nullptr && plain_values_[event] != 0;
      sequence.values[event] = has_share ? value * (sequence.values[event] / plain_values_[event]) : value;
      sequence.helicities[event] = helicity;
    }
  }

  /// The engine tells the cause to a caller that takes no status.
  std::string explain_momenta(const Sequence& sequence) {
    fj_events events = FJ_INIT(fj_events);
    events.count = status_.size();
    events.momenta = sequence.momenta;
    fj_results results = FJ_INIT(fj_results);
    results.values = plain_values_.data();
    FJ_ENGINE(fj_evaluate)(process_.handle(), process_.subprocess(), &events, &results);
    return FJ_ENGINE(fj_last_error)();
  }

  void inspect_status(const Sequence& sequence) {
    if (!lost_events_.are_rare_after(status_)) {
      throw std::runtime_error(
          explain_momenta(sequence) +
          "\nIf Cards/param_card.dat has changed since madevent was built, build that again.");
    }
    for (std::size_t event = 0; event < status_.size(); ++event) {
      if (status_[event] == FJ_EVENT_OK) continue;
      if (status_[event] == FJ_EVENT_BAD_CHANNEL && sequence.channels != nullptr) {
        throw std::runtime_error(name_of(event) + ": diagram " + std::to_string(sequence.channels[event]) +
                                 " is not a channel");
      }
      if (status_[event] == FJ_EVENT_BAD_RANDOM_NUMBER)
        throw std::runtime_error(name_of(event) + ": a random number lies outside [0, 1]");
      if (status_[event] == FJ_EVENT_BAD_MOMENTA) {
        sequence.values[event] = 0;
        continue;
      }
      // The Fortran matrix element too leaves such a value to MadEvent.
      if (!has_warned_)
        report("warning: the value of " + name_of(event) + " is not finite; later ones pass in silence");
      has_warned_ = true;
    }
  }

  StampedProcess process_;
  std::vector<std::int32_t> diagram_of_config_;
  std::vector<double> alpha_s_, plain_values_, helicity_values_;
  std::optional<HelicitySum> helicity_sum_;
  std::vector<std::int32_t> colour_channels_;
  std::vector<std::uint8_t> status_;
  LostEvents lost_events_;
  bool has_warned_ = false;
};

template <class Action>
void or_exit(const Action& action) noexcept {
  try {
    action();
  } catch (const std::exception& error) {
    report(error.what());
    std::exit(EXIT_FAILURE);
  }
}

Bridge& bridge_of(void* const* handle) {
  if (handle == nullptr || *handle == nullptr)
    throw std::runtime_error("the bridge was not created, or is deleted");
  return *static_cast<Bridge*>(*handle);
}

void check_shape(int events, int legs, int components) {
  if (events < 1) throw std::runtime_error("a batch needs at least one event, not " + std::to_string(events));
  if (legs == own_stamp().integer("legs") && components == 4) return;
  throw std::runtime_error("the program has " + std::to_string(legs) + " momenta of " +
                           std::to_string(components) + " components, but the library is for " +
                           own_stamp().text("name"));
}

}  // namespace

void run_sequence(void* const* handle, const Sequence& sequence) noexcept {
  or_exit([&] {
    *sequence.only_prepare != 0 ? bridge_of(handle).prepare() : bridge_of(handle).evaluate(sequence);
  });
}

// NOLINTBEGIN(readability-identifier-naming): the names are Fortran's

FJ_FORTRAN_ENTRY void fbridgecreate_(void** handle, const int* events, const int* legs,
                                     const int* components) {
  or_exit([&] {
    check_shape(*events, *legs, *components);
    const fs::path folder = find_generated_folder();
    const RunSettings settings = read_run_settings(folder / "Cards/run_card.dat", own_stamp());
    *handle = std::make_unique<Bridge>(*events, folder, settings).release();
  });
}

FJ_FORTRAN_ENTRY void fbridgedelete_(void** handle) {
  or_exit([&] {
    delete &bridge_of(handle);
    *handle = nullptr;
  });
}

/// No helicity is filtered by sampling, so all count as good. Those that vanish cost nothing anyway.
FJ_FORTRAN_ENTRY void fbridgegetngoodhel_(void* const* /*handle*/, std::int32_t* good, std::int32_t* total) {
  or_exit([&] { *good = *total = own_stamp().integer("helicity-count"); });
}

// NOLINTEND(readability-identifier-naming)

}  // namespace feynjit::madevent
