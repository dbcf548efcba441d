// All that requests share.
#pragma once

#include "service/net/server/registry.h"
#include "service/net/server/settings.h"
#include "service/net/server/tuner.h"

namespace feynjit::server {

struct Context {
  Context(const Settings& given, const std::vector<std::filesystem::path>& model_path, Options own,
          std::size_t memory);

  /// If the client leaves meanwhile, it gets no handle: nobody could unload it.
  Loaded load(ProcessCard card, const Options& options,
              const std::function<void(Parameters&)>& set_parameters, bool is_permanent,
              const CheckPresence& check_presence);

  const Settings& settings;
  const Options hardware;
  Metrics metrics;
  http::Budget request_memory;
  Workshop workshop;
  Cards cards;
  Kernels kernels;
  Registry registry;
  Tuner tuner;
};

}  // namespace feynjit::server
