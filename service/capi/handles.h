// What a handle stands for. A handle is a slot's number and its generation, so a closed one is always known.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <mutex>
#include <optional>

#include "service/capi/guard.h"
#include "service/core/process.h"

namespace feynjit::capi {

/// All that it takes to make a Process again, but for its parameters.
struct Recipe {
  Options options;
  std::vector<std::filesystem::path> model_path;
  std::string model;
  ProcessCard card;
  std::string name;                             ///< of the card, in messages
  std::map<std::size_t, Numbering> numberings;  ///< those that the caller has set
};

struct Session {
  Recipe recipe;
  std::optional<Process> loaded;
  std::vector<double> rows;  ///< for momenta in a layout that the engine does not take

  /// Throws UserError if no card is loaded.
  Process& process();
  /// Throws UserError unless there is such a subprocess.
  std::size_t checked(std::int32_t subprocess);
  std::size_t legs(std::size_t subprocess);
  /// Indices into the model's, the incoming ones first.
  std::vector<int> particles(std::size_t subprocess);
};

fj_process* open_handle(std::unique_ptr<Session> session);

/// The sole use of a session.
struct Turn {
  std::unique_lock<std::mutex> lock;
  std::unique_ptr<Session>& session;
};

/// Waits for other calls on the handle. Throws UserError if it is not open.
Turn take_turn(fj_process* handle);

template <class Action>
fj_status with_session(fj_process* handle, const Action& action) noexcept {
  return guarded([&] { action(*take_turn(handle).session); });
}

}  // namespace feynjit::capi
