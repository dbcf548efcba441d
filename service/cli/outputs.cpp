#include "service/cli/outputs.h"

#include "ir/support/input_file.h"
#include "ir/support/output_file.h"
#include "service/formats/numbering/numbering_files.h"

namespace feynjit::cli {

namespace fs = std::filesystem;

void reserve_outputs(const Request& request) {
  const auto reserve = [](const fs::path& output, const std::optional<fs::path>& earlier_form) {
    if (!is_standard_output(output) && !(earlier_form && is_same_file(*earlier_form, output)))
      reserve_for_output(output);
  };
  reserve(request.output, request.verb == Verb::reweight ? request.events : std::nullopt);
  if (request.write_param_card) reserve(*request.write_param_card, request.param_card);
  if (!request.write_numbering) return;
  for (const std::string_view name : numbering_file_names)
    reserve(*request.write_numbering / name,
            request.numbering ? std::optional(*request.numbering / name) : std::nullopt);
}

bool is_standard_output(const fs::path& file) { return file.empty() || file == "-" || file == "/dev/stdout"; }

void write_output(const fs::path& file, std::string_view text, Console& console) {
  if (is_standard_output(file)) return console.print(text);
  OutputFile output(file);
  output.write(text);
  output.commit();
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) throw UserError({folder.string()}, "cannot create the folder: {}", error.message());
}

}  // namespace feynjit::cli
