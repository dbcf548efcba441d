#include "service/cli/on_ranks.h"

#include <algorithm>
#include <numeric>

#include <spdlog/spdlog.h>

#include "ir/support/read_log.h"
#include "jit/gpu/device.h"
#include "service/cli/verbs.h"
#include "service/cli/words.h"
#include "service/engine/gpu_context.h"
#include "service/tools/ranks/job.h"
#include "service/tools/ranks/launcher.h"
#include "service/tools/ranks/node_share.h"

namespace feynjit::cli {
namespace {

std::vector<int> own_cards(const Request& request, const ranks::Node& node) {
  const bool is_chosen = request.gives("device");
  std::vector<int> cards = request.options.devices;
  if (!is_chosen || cards.empty()) {
    // With none, opening the first tells why.
    cards.resize(std::max(1, jit::gpu::device_count(vendor_of(request.options.backend))));
    std::iota(cards.begin(), cards.end(), 0);
  }
  cards = ranks::share_of_cards(node, cards);
  if (!is_chosen) cards.resize(1);
  return cards;
}

void take_share(Request& request, const ranks::Node& node) {
  Options& options = request.options;
  if (!request.gives("threads")) options.threads = ranks::share_of_threads(node, options.threads);
  spdlog::debug("threads: {}", options.threads);
  if (!is_gpu(options.backend)) return;
  options.devices = own_cards(request, node);
  spdlog::debug("cards: {}", fmt::join(options.devices, ","));
}

/// A wrapper may give each rank threads and cards of its own.
std::string common_words(std::span<char*> arguments) {
  std::string words;
  for (std::size_t index = 1; index < arguments.size(); ++index) {
    const std::string_view word = arguments[index], name = word.substr(0, word.find('='));
    if (name != "--threads" && name != "--device") {
      words.append(word) += '\0';
    } else if (name == word) {
      ++index;
    }
  }
  return words;
}

/// Ranks with a seed or a file each were not meant to share a job.
void require_one_job(std::span<char*> arguments, const ranks::Ranks& ranks) {
  const auto differs = [&ranks](const std::string& own) {
    return ranks.from_first([&own] { return own; }) != own;
  };
  if (differs(FEYNJIT_VERSION)) throw SystemError("feynjit " FEYNJIT_VERSION " is not the version of rank 0");
  if (differs(common_words(arguments)))
    throw UserError({}, "the command line is not that of rank 0; {}", ranks::how_to_run_apart);
}

}  // namespace

void run_on_ranks(Request request, std::span<char*> arguments, Console& console) {
  if (request.verb != Verb::eval && request.verb != Verb::reweight && request.verb != Verb::bench) {
    throw UserError({},
                    "{} ranks were started, but only eval, reweight and bench share their work; run `{}` "
                    "without a launcher, or, {}",
                    ranks::launched_ranks(), verb_words().word_for(request.verb), ranks::how_to_run_apart);
  }
  start_read_log();
  ranks::run_job([&](const ranks::Ranks& ranks, const ranks::Node& node) {
    require_one_job(arguments, ranks);
    ranks.wait_for_all();
    take_share(request, node);
    if (request.verb == Verb::eval) run_eval(request, console, ranks);
    if (request.verb == Verb::reweight) run_reweight(request, console, ranks);
    if (request.verb == Verb::bench) run_bench(request, console, ranks);
  });
}

}  // namespace feynjit::cli
