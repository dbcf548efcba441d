// The routes of openapi.json.
#pragma once

#include "service/http/listener.h"
#include "service/server/registry.h"
#include "service/server/settings.h"
#include "service/server/tuner.h"

namespace feynjit::server {

/// All that requests share.
struct Context {
  Context(const Settings& given, const std::vector<std::filesystem::path>& model_path, Options own,
          std::size_t memory);

  Loaded load(ProcessCard card, const Options& options,
              const std::function<void(Parameters&)>& set_parameters, bool is_permanent);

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

struct Call {
  Context& context;
  http::Exchange& exchange;
  std::string_view route = "unknown";  ///< the operation's name
  Loaded loaded;                       ///< if the path names one
  std::size_t subprocess = 0;
};

/// Throws UserError for a fault in the request, and a Refusal for one with another status than 400.
http::Response dispatch(Call& call);
/// The page, and what tells nothing about the clients.
bool is_open_to_all(std::string_view path);
http::Response error_response(int status, std::string_view reason);

}  // namespace feynjit::server
