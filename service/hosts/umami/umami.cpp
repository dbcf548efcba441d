// The template of a UMAMI library. `feynjit umami` stamps a copy of it for each subprocess.
#include "service/hosts/umami/umami.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <mutex>
#include <sstream>
#include <stdexcept>
#include <utility>

#include <strings.h>

#include "service/hosts/stamp/lost_events.h"
#include "service/hosts/stamp/stamped_process.h"
#include "service/hosts/umami/batch.h"

namespace feynjit::umami {
namespace {

/// UMAMI has no place for a message, so it goes to standard error.
template <class Action>
Status guarded(const Action& action) noexcept {
  try {
    return action();
  } catch (const std::exception& error) {
    report(error.what());
    return Status::error;
  }
}

template <class Pointer>
Pointer required(Pointer pointer, const char* name) {
  if (pointer == nullptr) throw std::runtime_error(std::string(name) + " is a null pointer");
  return pointer;
}

Device device() {
  static const std::string backend = own_stamp().find("--backend").value_or("cpu");
  if (backend == "cuda") return Device::cuda;
  return backend == "hip" ? Device::hip : Device::cpu;
}

double number_in(const std::string& text) {
  double number = 0;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

bool is_named(const char* name, const char* wanted) {
  return strcasecmp(required(name, "the name"), wanted) == 0;
}

/// umami_get_meta has no handle, so it tells the masses of the one that changed last.
struct {
  std::mutex mutex;
  std::vector<double> values;
} latest_masses;

class Instance {
 public:
  explicit Instance(const char* param_card) {
    if (param_card != nullptr && *param_card != '\0')
      check(FJ_ENGINE(fj_read_param_card)(handle(), param_card));
    // UMAMI fixes this for events that bring none, whatever the card says.
    constexpr double usual_alpha_s = 0.118;
    const std::optional<std::string> name = own_stamp().find("alpha-s");
    double cards_alpha_s = 0;
    if (name) {
      check(FJ_ENGINE(fj_get_parameter)(handle(), name->c_str(), &cards_alpha_s, nullptr));
      set(name->c_str(), usual_alpha_s);
    }
    for (const auto& [key, value] : own_stamp().entries) {
      if (!key.starts_with("set:")) continue;
      set(key.c_str() + 4, number_in(value));
      if (name && is_named(key.c_str() + 4, name->c_str())) cards_alpha_s = number_in(value);
    }
    keep_for_widths(cards_alpha_s);
    publish_parameters();
  }

  [[nodiscard]] double bwcutoff() const { return bwcutoff_; }

  void set_bwcutoff(double widths) {
    // An option makes the engine load the process anew, and madspace sets this one on every handle.
    if (widths == bwcutoff_) return;
    set_option("bwcutoff", widths);
    bwcutoff_ = widths;
  }

  /// `list` is "inputs" or "parameters".
  [[nodiscard]] bool has(const char* list, const char* name) const {
    const char* text = nullptr;
    check(FJ_ENGINE(fj_query_text)(handle(), FJ_ALL, list, &text));
    std::istringstream names(text);
    for (std::string known; std::getline(names, known);) {
      if (is_named(name, known.c_str())) return true;
    }
    return false;
  }

  void set(const char* name, double value) {
    check(FJ_ENGINE(fj_set_parameters)(handle(), 1, &name, &value));
  }

  void publish_parameters() const {
    report_warnings();
    const double* masses = nullptr;
    std::size_t count = 0;
    check(FJ_ENGINE(fj_query_reals)(handle(), process_.subprocess(), "masses", &masses, &count));
    const std::scoped_lock lock(latest_masses.mutex);
    latest_masses.values.assign(masses, masses + count);
  }

  void evaluate(Batch& batch) {
    const std::size_t count = batch.events.count;
    if (device() == Device::cpu && batch.flavours != nullptr) check_flavours(batch.flavours, count);
    supply(batch.results.values, values_, count, "MATRIX_ELEMENT in every call");
    if (batch.results.colour != nullptr) {
      supply(batch.results.diagram, diagrams_, count, "DIAGRAM_INDEX along with COLOR_INDEX");
    }
    // Without a status, the engine fails with the cause. A GPU forgives lost events by itself.
    if (device() != Device::cpu || !passes_inspection(batch)) run(batch.events, batch.results);
    report_warnings();
  }

  [[nodiscard]] fj_process* handle() const { return process_.handle(); }

 private:
  void set_option(const char* key, double value) const {
    std::array<char, 32> word{};
    std::to_chars(word.data(), &word.back(), value);
    check(FJ_ENGINE(fj_set_option)(handle(), key, word.data()));
  }

  /// The parameter now stands for the events' alpha_s, which an `Auto` width must not follow.
  void keep_for_widths(double alpha_s) const {
    const char* card = nullptr;
    check(FJ_ENGINE(fj_query_text)(handle(), FJ_ALL, "param-card", &card));
    if (std::strstr(card, " Auto #") != nullptr && !own_stamp().find("--width-alpha-s"))
      set_option("width-alpha-s", alpha_s);
  }

  /// Events that bring a helicity get its part of the value, and the shares and picks of that part.
  void run(const fj_events& events, fj_results results) const {
    if (events.helicity != nullptr) {
      std::swap(results.values, results.at_helicity);
      std::swap(results.shares, results.shares_at_helicity);
      std::swap(results.colour, results.colour_at_helicity);
      std::swap(results.diagram, results.diagram_at_helicity);
      if (std::int32_t* own = std::exchange(results.helicity, nullptr)) {
        if (device() != Device::cpu)
          throw std::runtime_error(
              "a GPU library can't have HELICITY_INDEX both as an input and as an output");
        std::memmove(own, events.helicity, events.count * sizeof *own);
      }
    }
    check(FJ_ENGINE(fj_evaluate)(handle(), process_.subprocess(), &events, &results));
  }

  /// Evaluates the batch. False if it has a fault that is the caller's.
  bool passes_inspection(const Batch& batch) {
    status_.resize(batch.events.count);
    fj_results results = batch.results;
    results.status = status_.data();
    run(batch.events, results);
    const auto is_misuse = [](std::uint8_t status) {
      return status == FJ_EVENT_BAD_CHANNEL || status == FJ_EVENT_BAD_RANDOM_NUMBER ||
             status == FJ_EVENT_BAD_HELICITY;
    };
    if (std::ranges::any_of(status_, is_misuse) || !lost_events_.are_rare_after(status_)) return false;
    for (std::size_t event = 0; event < status_.size(); ++event) {
      if (status_[event] == FJ_EVENT_BAD_MOMENTA) give_no_weight(results, event);
    }
    return true;
  }

  /// The first channel gets the event, since madspace divides by the sum of the shares.
  static void give_no_weight(const fj_results& results, std::size_t event) {
    static const std::int32_t diagrams = own_stamp().integer("diagrams"),
                              first = own_stamp().integers("channels").at(0) - 1;
    results.values[event] = 0;
    if (results.diagram != nullptr) results.diagram[event] = first;
    for (std::int32_t diagram = 0; results.shares.data != nullptr && diagram < diagrams; ++diagram)
      results.shares.data[event + diagram * results.shares.entry_stride] = diagram == first ? 1 : 0;
  }

  static void check_flavours(const std::int32_t* flavours, std::size_t count) {
    const std::int32_t* bad = std::find_if(flavours, flavours + count, [](auto index) { return index != 0; });
    if (bad == flavours + count) return;
    throw std::runtime_error("event " + std::to_string(bad - flavours) + " has the flavour index " +
                             std::to_string(*bad) + ", but the library is for " + own_stamp().text("name") +
                             " alone; use 'set apply_flavor_grouping False' in MadGraph");
  }

  /// Gives the engine an array that it needs and the caller did not ask for.
  template <class Entry>
  static void supply(Entry*& array, std::vector<Entry>& spare, std::size_t count, const char* need) {
    if (array != nullptr) return;
    if (device() != Device::cpu)
      throw std::runtime_error(std::string("a GPU library needs the output ") + need);
    spare.resize(count);
    array = spare.data();
  }

  StampedProcess process_;
  double bwcutoff_ = number_in(own_stamp().find("bwcutoff").value_or("15"));
  std::vector<double> values_;
  std::vector<std::int32_t> diagrams_;
  std::vector<std::uint8_t> status_;
  LostEvents lost_events_;
};

Instance& instance(void* handle) { return *static_cast<Instance*>(required(handle, "the handle")); }

template <std::size_t Size>
Status tell(const std::array<bool, Size>& table, const bool** flags, int* count) {
  *required(flags, "flags") = table.data();
  *required(count, "count") = Size;
  return Status::success;
}

Status tell(std::int32_t value, void* result) {
  *static_cast<std::int32_t*>(result) = value;
  return Status::success;
}

Status tell_masses(void* result) {
  const std::scoped_lock lock(latest_masses.mutex);
  std::ranges::copy(latest_masses.values, static_cast<double*>(result));
  return latest_masses.values.empty() ? Status::uninitialized_meta : Status::success;
}

}  // namespace

Status umami_get_meta(Meta key, void* result) {
  return guarded([&] {
    required(result, "the result");
    switch (key) {
      case Meta::device:
        return tell(static_cast<std::int32_t>(device()), result);
      case Meta::particle_count:
        return tell(own_stamp().integer("legs"), result);
      case Meta::diagram_count:
        return tell(own_stamp().integer("diagrams"), result);
      case Meta::helicity_count:
        return tell(own_stamp().integer("helicity-count"), result);
      case Meta::colour_count:
        return tell(own_stamp().integer("flow-count"), result);
      case Meta::masses:
        return tell_masses(result);
    }
    return Status::unsupported_meta;
  });
}

Status umami_supported_inputs(const bool** flags, int* count) {
  static constexpr std::array table = {true, true, true, true, true, true, true, true};
  return guarded([&] { return tell(table, flags, count); });
}

Status umami_required_inputs(const bool** flags, int* count) {
  static constexpr std::array table = {true};
  return guarded([&] { return tell(table, flags, count); });
}

Status umami_supported_outputs(const bool** flags, int* count) {
  return guarded([&] {
    static const std::array table = {true, true, true, true, true, device() != Device::cpu};
    return tell(table, flags, count);
  });
}

Status umami_initialize(void** handle, const char* param_card) {
  return guarded([&] {
    *required(handle, "the handle") = nullptr;
    *handle = new Instance(param_card);
    return Status::success;
  });
}

Status umami_set_parameter(void* handle, const char* name, double real, double imaginary) {
  return guarded([&] {
    Instance& process = instance(handle);
    // madspace sends this only to switch it on, and the value is always the sum over the helicities.
    if (is_named(name, "interference_helicity_summed") && real != 0) return Status::success;
    const bool is_cutoff = is_named(name, "bwcutoff");
    if (!is_cutoff && !process.has("inputs", name)) return Status::unknown_parameter;
    if (imaginary != 0) throw std::runtime_error(std::string(name) + " is real, as all inputs are");
    is_cutoff ? process.set_bwcutoff(real) : process.set(name, real);
    process.publish_parameters();
    return Status::success;
  });
}

Status umami_get_parameter(void* handle, const char* name, double* real, double* imaginary) {
  return guarded([&] {
    const Instance& process = instance(handle);
    if (is_named(name, "bwcutoff")) {
      *required(real, "the real part") = process.bwcutoff();
      if (imaginary != nullptr) *imaginary = 0;
      return Status::success;
    }
    if (!process.has("parameters", name)) return Status::unknown_parameter;
    check(FJ_ENGINE(fj_get_parameter)(process.handle(), name, real, imaginary));
    return Status::success;
  });
}

Status umami_matrix_element(void* handle, std::size_t count, std::size_t stride, std::size_t offset,
                            std::size_t input_count, const Input* input_keys, const void* const* inputs,
                            std::size_t output_count, const Output* output_keys, void* const* outputs) {
  return guarded([&] {
    static const std::size_t legs = own_stamp().integer("legs");
    Instance& process = instance(handle);
    Batch batch(count, stride, offset, legs, device() != Device::cpu);
    for (std::size_t k = 0; k < input_count; ++k) {
      if (!batch.take(input_keys[k], inputs[k])) return Status::unsupported_input;
    }
    for (std::size_t k = 0; k < output_count; ++k) {
      if (!batch.take(output_keys[k], outputs[k])) return Status::unsupported_output;
    }
    if (count == 0) return Status::success;
    if (batch.events.momenta == nullptr) return Status::missing_input;
    try {
      if (count > stride || offset > stride - count) throw std::runtime_error("they do not all lie in it");
      process.evaluate(batch);
    } catch (const std::runtime_error& error) {
      throw std::runtime_error("the " + std::to_string(count) + " events from offset " +
                               std::to_string(offset) + " of a batch of " + std::to_string(stride) + ": " +
                               error.what());
    }
    return Status::success;
  });
}

Status umami_free(void* handle) {
  delete static_cast<Instance*>(handle);
  return Status::success;
}

}  // namespace feynjit::umami
