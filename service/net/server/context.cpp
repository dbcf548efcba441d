#include "service/net/server/context.h"

namespace feynjit::server {

Context::Context(const Settings& given, const std::vector<std::filesystem::path>& model_path, Options own,
                 std::size_t memory)
    : settings(given),
      hardware(std::move(own)),
      request_memory(memory / 4),
      workshop(memory - memory / 4),
      cards(model_path, workshop),
      kernels(workshop, metrics),
      registry(given.max_processes) {
  workshop.drop_idle = [this] { return kernels.drop_idle() || registry.drop_idle(); };
  metrics.add_gauge("processes", "Handles that are loaded.", [this] { return registry.all().size(); });
  metrics.add_gauge("waiting_requests", "Requests in line to load or to compile.",
                    [this] { return workshop.loading.waiting() + workshop.compiling.waiting(); });
  metrics.add_gauge("request_bytes", "Memory counted for requests and answers.",
                    [this] { return request_memory.used(); });
  metrics.add_gauge("kernel_bytes", "Memory counted for cards and kernels.",
                    [this] { return workshop.reserved(); });
}

Loaded Context::load(ProcessCard card, const Options& options,
                     const std::function<void(Parameters&)>& set_parameters, bool is_permanent,
                     const CheckPresence& check_presence) {
  check_presence();
  const std::shared_ptr<const Card> shared = cards.share(std::move(card), options.split_orders);
  Parameters parameters = shared->process.parameters();
  set_parameters(parameters);
  auto handle = std::make_shared<Handle>(shared, options, std::move(parameters), kernels, workshop);
  check_presence();
  return registry.add(std::move(handle), is_permanent);
}

}  // namespace feynjit::server
