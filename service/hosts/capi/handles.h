// A handle is a slot's number and its generation, so a closed one is always known.
#pragma once

#include <memory>
#include <mutex>

#include "service/hosts/capi/guard.h"
#include "service/hosts/capi/session.h"

namespace feynjit::capi {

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
