// The reading side, which a template links: its own stamp, and the process that the stamp describes. The work
// is done by libfeynjit.so, which all stamped libraries of a program share. Failures are std::runtime_error.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <feynjit/feynjit.h>

#include "service/hosts/stamp/stamp.h"

/// A function of the C interface: FJ_ENGINE(fj_version)(). The first use opens the engine.
#define FJ_ENGINE(function)                                                                                 \
  ([] {                                                                                                     \
    static const auto found = reinterpret_cast<decltype(&(function))>(::feynjit::engine_symbol(#function)); \
    return found;                                                                                           \
  }())

namespace feynjit {

/// Of the library that this code is linked into.
const Stamp& own_stamp();

void* engine_symbol(const char* name);
/// Throws the engine's last error unless `status` is FJ_OK.
void check(fj_status status);
/// Writes a line to standard error, naming the library.
void report(const std::string& message) noexcept;
/// Reports the engine's warnings, each once in the library's life. With none, it costs next to nothing.
void report_warnings();

/// The stamp's card, loaded with its options, param card and numbering.
class StampedProcess {
 public:
  using Options = std::vector<std::pair<const char*, std::string>>;

  /// `model_path` is searched before the stamp's folders, and `options` overrule the stamp's.
  explicit StampedProcess(const std::vector<std::string>& model_path = {}, const Options& options = {});

  [[nodiscard]] fj_process* handle() const { return handle_.get(); }
  [[nodiscard]] std::int32_t subprocess() const { return subprocess_; }

 private:
  std::unique_ptr<fj_process, decltype(&fj_close)> handle_;
  std::int32_t subprocess_;
};

}  // namespace feynjit
