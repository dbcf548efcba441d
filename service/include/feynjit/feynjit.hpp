// feynjit for C++17 and later: ownership and exceptions over feynjit.h, whose rules hold here too.
#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "feynjit/feynjit.h"

namespace feynjit {
inline namespace v1 {

class Error : public std::runtime_error {
 public:
  Error(fj_status status, const std::string& message) : std::runtime_error(message), status_(status) {}
  [[nodiscard]] fj_status status() const { return status_; }

 private:
  fj_status status_;
};

/// Throws the failure of any function of the C interface.
inline void check(fj_status status) {
  if (status != FJ_OK) throw Error(status, fj_last_error());
}

/// E, px, py, pz.
using Momentum = std::array<double, 4>;
using Options = std::vector<std::pair<std::string, std::string>>;

struct Batch {
  std::vector<Momentum> momenta;  ///< the legs of the first event, then those of the next
  std::vector<double> alpha_s;    ///< one for each event, or empty for the param card's
};

/// The members of fj_decays.
struct DecayTable {
  struct Channel {
    std::vector<std::int32_t> products;
    double width, error;
  };
  double width, error, left_out;
  std::string note, slha;
  std::vector<Channel> channels;
};

/// A view into a Process. Once that is gone, every call throws.
class Subprocess {
 public:
  Subprocess(fj_process* handle, std::int32_t index)
      : handle_(handle), index_(index), legs_(static_cast<std::size_t>(integers("legs").at(0))) {}

  [[nodiscard]] std::int32_t index() const { return index_; }
  [[nodiscard]] std::size_t legs() const { return legs_; }

  /// These three take the keys of fj_query_integers and its kin.
  [[nodiscard]] std::vector<std::int64_t> integers(const std::string& key) const {
    return query(fj_query_integers, key);
  }
  [[nodiscard]] std::vector<double> reals(const std::string& key) const { return query(fj_query_reals, key); }
  [[nodiscard]] std::string text(const std::string& key) const {
    const char* answer = nullptr;
    check(fj_query_text(handle_, index_, key.c_str(), &answer));
    return answer;
  }

  /// One event, with no allocation. `momenta` is a std::vector, std::array or std::span of Momentum.
  template <class Momenta>
  double operator()(const Momenta& momenta, std::optional<double> alpha_s = {}) const {
    if (momenta.size() != legs_) throw wrong_size("momenta", momenta.size(), legs_);
    double value = 0;
    evaluate(view(1, momenta.data(), alpha_s ? &*alpha_s : nullptr), values_to(&value));
    return value;
  }

  std::vector<double> operator()(const Batch& batch) const {
    const fj_events all = events(batch);
    std::vector<double> values(all.count);
    evaluate(all, values_to(values.data()));
    return values;
  }

  /// Any layout, host or device, with every per-event input and output.
  void evaluate(const fj_events& events, const fj_results& results) const {
    check(fj_evaluate(handle_, index_, &events, &results));
  }

  /// A view of the batch, to which further inputs can be added.
  [[nodiscard]] fj_events events(const Batch& batch) const {
    const std::size_t count = (batch.momenta.size() + legs_ - 1) / legs_;
    if (batch.momenta.size() != count * legs_)
      throw wrong_size("momenta", batch.momenta.size(), count * legs_);
    if (!batch.alpha_s.empty() && batch.alpha_s.size() != count)
      throw wrong_size("values of alpha_s", batch.alpha_s.size(), count);
    return view(count, batch.momenta.data(), batch.alpha_s.empty() ? nullptr : batch.alpha_s.data());
  }

  /// The values [point][event], for points that each have a value for each of `names`.
  [[nodiscard]] std::vector<double> scan(const Batch& batch, const std::vector<std::string>& names,
                                         const std::vector<std::vector<double>>& points) const {
    std::vector<double> table;
    for (const std::vector<double>& point : points) {
      if (point.size() != names.size()) throw wrong_size("values in a point", point.size(), names.size());
      table.insert(table.end(), point.begin(), point.end());
    }
    std::vector<const char*> texts;
    for (const std::string& name : names) texts.push_back(name.c_str());
    fj_points request = FJ_INIT(fj_points);
    request.count = points.size();
    request.name_count = names.size();
    request.names = texts.data();
    request.values = table.data();
    const fj_events all = events(batch);
    std::vector<double> values(points.size() * all.count);
    const fj_results results = values_to(values.data());
    check(fj_scan(handle_, index_, &request, &all, &results));
    return values;
  }

  /// RAMBO events. An energy of zero is the command's default.
  [[nodiscard]] Batch random_events(std::size_t count, std::uint64_t seed = 1, double energy = 0) const {
    Batch batch{std::vector<Momentum>(count * legs_), std::vector<double>(count)};
    fj_random request = FJ_INIT(fj_random);
    request.count = count;
    request.seed = seed;
    request.energy = energy;
    check(fj_random_events(handle_, index_, &request, reinterpret_cast<double*>(batch.momenta.data()),
                           batch.alpha_s.data()));
    return batch;
  }

  void read_numbering(const std::filesystem::path& folder) const {
    check(fj_read_numbering(handle_, index_, folder.c_str()));
  }

  /// Uses and stores the fastest schedule found in about `seconds`. Returns its rate over the untuned one.
  double tune(double seconds) const {
    double gain = 0;
    check(fj_tune(handle_, index_, seconds, &gain));
    return gain;
  }

 private:
  template <class Number>
  std::vector<Number> query(fj_status (*ask)(fj_process*, std::int32_t, const char*, const Number**,
                                             std::size_t*),
                            const std::string& key) const {
    const Number* values = nullptr;
    std::size_t count = 0;
    check(ask(handle_, index_, key.c_str(), &values, &count));
    return {values, values + count};
  }

  static Error wrong_size(const char* what, std::size_t given, std::size_t needed) {
    return {FJ_USER_ERROR,
            "got " + std::to_string(given) + " " + what + " in place of " + std::to_string(needed)};
  }

  static fj_events view(std::size_t count, const Momentum* momenta, const double* alpha_s) {
    fj_events events = FJ_INIT(fj_events);
    events.count = count;
    events.momenta = reinterpret_cast<const double*>(momenta);
    events.alpha_s = alpha_s;
    return events;
  }

  static fj_results values_to(double* values) {
    fj_results results = FJ_INIT(fj_results);
    results.values = values;
    return results;
  }

  fj_process* handle_;
  std::int32_t index_;
  std::size_t legs_;
};

class Process {
 public:
  /// From a card's text, or just a process: "g g > t t~".
  explicit Process(const std::string& text, const Options& options = {}) : Process(create(), options) {
    check(fj_load_text(handle(), text.c_str(), nullptr));
  }

  static Process from_file(const std::filesystem::path& card, const Options& options = {}) {
    Process process(create(), options);
    check(fj_load_file(process.handle(), card.c_str()));
    return process;
  }

  /// For another thread, or other parameters.
  [[nodiscard]] Process clone() const {
    fj_process* copy = nullptr;
    check(fj_clone(handle(), &copy));
    return {Handle(copy), {}};
  }

  /// For the rest of the C interface.
  [[nodiscard]] fj_process* handle() const { return handle_.get(); }

  void set_option(const std::string& key, const std::string& value) {
    check(fj_set_option(handle(), key.c_str(), value.c_str()));
  }

  [[nodiscard]] std::vector<Subprocess> subprocesses() const {
    std::vector<Subprocess> all = {{handle(), 0}};
    const std::int64_t count = all[0].integers("subprocesses").at(0);
    for (std::int32_t index = 1; index < count; ++index) all.emplace_back(handle(), index);
    return all;
  }

  [[nodiscard]] Subprocess subprocess(std::int32_t index) const { return {handle(), index}; }

  /// By name; without one, the card's only subprocess.
  [[nodiscard]] Subprocess subprocess(const std::string& name = {}) const {
    std::int32_t index = 0;
    check(fj_find_subprocess(handle(), name.empty() ? nullptr : name.c_str(), &index));
    return {handle(), index};
  }

  void read_param_card(const std::filesystem::path& card) {
    check(fj_read_param_card(handle(), card.c_str()));
  }

  void set_parameters(const std::vector<std::pair<std::string, double>>& inputs) {
    std::vector<const char*> names;
    std::vector<double> values;
    for (const auto& [name, value] : inputs) {
      names.push_back(name.c_str());
      values.push_back(value);
    }
    check(fj_set_parameters(handle(), names.size(), names.data(), values.data()));
  }

  /// Of a particle, by its name or its PDG code.
  [[nodiscard]] DecayTable decays(const std::string& particle) const {
    fj_decays flat = FJ_INIT(fj_decays);
    check(fj_get_decays(handle(), particle.c_str(), &flat));
    DecayTable table{flat.width, flat.error, flat.left_out, flat.note, flat.slha, {}};
    for (std::size_t k = 0; k < flat.count; ++k) {
      const std::int32_t* codes = flat.products + 3 * k;
      table.channels.push_back({{codes, codes + (codes[2] == 0 ? 2 : 3)}, flat.widths[k], flat.errors[k]});
    }
    return table;
  }

  [[nodiscard]] std::complex<double> parameter(const std::string& name) const {
    double real = 0, imaginary = 0;
    check(fj_get_parameter(handle(), name.c_str(), &real, &imaginary));
    return {real, imaginary};
  }

 private:
  struct Close {
    void operator()(fj_process* handle) const { fj_close(handle); }
  };
  using Handle = std::unique_ptr<fj_process, Close>;

  static Handle create() {
    fj_process* made = nullptr;
    check(fj_create(&made));
    return Handle(made);
  }

  Process(Handle handle, const Options& options) : handle_(std::move(handle)) {
    for (const auto& [key, value] : options) set_option(key, value);
  }

  Handle handle_;
};

}  // namespace v1
}  // namespace feynjit
