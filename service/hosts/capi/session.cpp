#include "service/hosts/capi/session.h"

#include <unistd.h>

#include <spdlog/spdlog.h>

#include "service/net/remote/remote.h"

namespace feynjit::capi {

Session::~Session() { drop_process(); }

void Session::build(Recipe next, const Parameters* parameters) {
  Options options = next.options;
  options.on_step = [](std::string_view step) { spdlog::debug("{}", step); };
  options.connect = remote::connect;
  auto made = std::make_unique<Process>(next.card, std::move(options));
  if (parameters != nullptr) {
    Parameters point = *parameters;
    if (next.options.width_bodies != recipe.options.width_bodies ||
        next.options.width_alpha_s != recipe.options.width_alpha_s)
      point.reopen_widths();
    made->set_parameters(std::move(point));
  }
  for (const auto& [subprocess, numbering] : next.numberings) made->set_numbering(subprocess, numbering);
  drop_process();
  process_ = std::move(made);
  maker_ = getpid();
  recipe = std::move(next);
  leg_order = {};
}

/// A fork's child has none of its parent's threads, and would wait for them for ever.
bool Session::has_lost_threads() const {
  return process_ && process_->options().threads > 1 && getpid() != maker_;
}

void Session::drop_process() {
  flavour_sums.clear();
  // NOLINTNEXTLINE(bugprone-unused-return-value): it is left as it is, since its destructor would wait too
  if (has_lost_threads()) process_.release();
  process_.reset();
}

Process& Session::process() {
  if (!process_) throw UserError({}, "no process is loaded; call fj_load_file or fj_load_text first");
  if (has_lost_threads()) build(recipe, &process_->parameters());
  return *process_;
}

std::size_t Session::checked(std::int32_t subprocess) {
  const std::size_t count = process().subprocesses().size();
  if (subprocess >= 0 && static_cast<std::size_t>(subprocess) < count) return subprocess;
  throw UserError({}, "there is no subprocess {}: the card has {}, counted from 0", subprocess, count);
}

std::size_t Session::legs(std::size_t subprocess) {
  const SubprocessInfo& info = process().subprocesses()[subprocess];
  return info.incoming.size() + info.outgoing.size();
}

std::vector<int> Session::particles(std::size_t subprocess) {
  const SubprocessInfo& info = process().subprocesses()[subprocess];
  std::vector<int> list = info.incoming;
  list.insert(list.end(), info.outgoing.begin(), info.outgoing.end());
  return list;
}

}  // namespace feynjit::capi
