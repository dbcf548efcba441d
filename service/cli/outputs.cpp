#include "service/cli/outputs.h"

#include "ir/support/pending_file.h"

namespace feynjit::cli {

namespace fs = std::filesystem;

void require_inputs_kept(const Request& request) {
  const fs::path output = request.write_param_card.value_or(request.output);
  if (is_standard_output(output)) return;
  const auto keep = [&output](const std::optional<fs::path>& input, std::string_view what) {
    std::error_code absent;
    if (input && fs::equivalent(*input, output, absent))
      throw UserError({output.string()}, "this is {}, which would be lost; write to another file", what);
  };
  keep(request.card, "the process card");
  keep(request.process_card, "the process card");
  keep(request.reweight_card, "the reweight card");
  for (const fs::path& card : request.new_param_cards) keep(card, "a new param card");
  if (!request.write_param_card) keep(request.param_card, "the param card");
  if (request.verb != Verb::reweight) keep(request.events, "the file of the events");
}

bool is_standard_output(const fs::path& file) { return file.empty() || file == "-"; }

void write_output(const fs::path& file, std::string_view text, Console& console) {
  if (is_standard_output(file)) {
    console.print(text);
  } else {
    replace_file(file, text);
  }
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw UserError({folder.string()}, "cannot create the folder: {}", error.message());
}

}  // namespace feynjit::cli
