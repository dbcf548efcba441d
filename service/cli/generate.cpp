// Hands the request to the Python package, whose interpreter takes the place of this process.
#include <cerrno>
#include <cstdlib>
#include <system_error>

#include <unistd.h>

#include <nlohmann/json.hpp>

#include "ir/support/environment.h"
#include "jit/shared_library.h"
#include "service/cli/outputs.h"
#include "service/cli/setup.h"
#include "service/cli/verbs.h"

namespace feynjit::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* how_to_get_madspace =
    "get it with pip install 'feynjit[generate]', or with scripts/build in a checkout; FEYNJIT_PYTHON names "
    "a Python that has it";

/// The package's folder takes the place of the working one, whose files must not pass for modules.
constexpr const char* python_starter = R"(
import importlib.util, sys
package, advice, request = sys.argv[1:]
sys.path[:] = [package, *filter(None, sys.path)]
if sys.version_info < (3, 11) or not all(map(importlib.util.find_spec, ["numpy", "madspace"])):
    sys.exit("generate needs Python 3.11 with NumPy and madspace, which %s lacks; %s" % (sys.executable, advice))
from feynjit._generate.command import main
sys.exit(main(request))
)";

/// The keywords of feynjit.generate, and what only the command needs.
nlohmann::json generate_keywords(const Request& request) {
  const Request::Generate& own = request.generate;
  const std::optional<std::string> text = inline_card(request, request.card);
  nlohmann::json keywords = {{"card", text.value_or(request.card.string())},
                             {"is_file", !text},
                             {"threads", request.options.threads},
                             {"verbosity", request.verbosity == Verbosity::quiet     ? "quiet"
                                           : request.verbosity == Verbosity::verbose ? "verbose"
                                                                                     : "normal"}};
  const auto add = [&keywords](const char* key, const auto& value) {
    if (value) keywords[key] = *value;
  };
  add("run_card", own.run_card);
  add("param_card", request.param_card);
  add("energy", request.energy);
  add("nevents", own.events);
  add("seed", own.seed);
  add("save", own.save);
  add("report", own.report);
  if (!request.output.empty())
    keywords["output"] = is_standard_output(request.output) ? "/dev/stdout" : request.output.string();
  keywords["model_path"] = request.model_path;
  if (text) keywords["model_path"].push_back(".");
  keywords["settings"] = request.settings;
  for (const auto& [key, word] : request.given_options) {
    if (key != "threads") keywords[key] = word;
  }
  return keywords;
}

/// A build folder has one of its own.
std::string python_for(const fs::path& prefix) {
  if (const auto named = environment_variable("FEYNJIT_PYTHON")) return *named;
  const fs::path own = prefix / "madspace" / "bin" / "python";
  std::error_code unreadable;
  return fs::exists(own, unreadable) ? own.string() : "python3";
}

}  // namespace

void run_generate(const Request& request) {
  if (request.output.empty() && !request.generate.save && request.generate.events != 0)
    throw UserError({}, "generate needs -o FILE for its events, or --save DIR, or --nevents 0");
  check_model_path(request);
  std::string keywords;
  try {
    keywords = generate_keywords(request).dump(-1, ' ', true);
  } catch (const nlohmann::json::type_error&) {
    throw UserError({}, "generate needs its arguments, and the names of its files, in UTF-8");
  }
  const fs::path prefix = jit::own_folder().parent_path(), package = prefix / "share" / "feynjit" / "python";
  const std::string python = python_for(prefix);
  // NOLINTBEGIN(concurrency-mt-unsafe)
  setenv("FEYNJIT_PREFIX", prefix.c_str(), 1);
  // NumPy's threads would only spin beside ours.
  setenv("OPENBLAS_NUM_THREADS", "1", 1);
  // NOLINTEND(concurrency-mt-unsafe)
  execlp(python.c_str(), python.c_str(), "-c", python_starter, package.c_str(), how_to_get_madspace,
         keywords.c_str(), nullptr);
  throw SystemError("generate needs Python 3.11 with madspace, and cannot start {}: {}; {}", python,
                    std::generic_category().message(errno), how_to_get_madspace);
}

}  // namespace feynjit::cli
