// The targets for the files that users bring.
#include <numeric>

#include "ir/algebra/lorentz.h"
#include "ir/algebra/vertex_colour.h"
#include "ir/cards/process_card.h"
#include "ir/model/load_model.h"
#include "ir/model/param_card.h"
#include "ir/support/text.h"
#include "service/formats/events/event_reader.h"
#include "service/formats/lhe/event.h"
#include "service/formats/lhe/reader.h"
#include "service/formats/lhe/weights.h"
#include "service/formats/numbering/numbering_files.h"
#include "service/formats/numbering/read_numbering.h"
#include "service/tools/reweight/reweight_card.h"
#include "service/tools/reweight/run_settings.h"
#include "tests/fuzz/targets.h"

namespace feynjit::fuzz {
namespace {

namespace fs = std::filesystem;

/// An input holds the files of a folder, each after a line "==> NAME <==", as `tail -v` prints them.
fs::path unpack(std::string_view input, const fs::path& folder) {
  constexpr std::string_view opening = "==> ", closing = " <==\n";
  constexpr std::string_view letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_.";
  constexpr std::size_t longest_name = 40;
  fs::remove_all(folder);
  fs::create_directory(folder);
  while (input.starts_with(opening) && input.find(closing, opening.size()) != std::string_view::npos) {
    input.remove_prefix(opening.size());
    const std::string_view name = input.substr(0, input.find(closing));
    input.remove_prefix(name.size() + closing.size());
    const std::string_view text = input.substr(0, input.find(opening));
    input.remove_prefix(text.size());
    if (name.size() > longest_name || name.find_first_not_of(letters) != std::string_view::npos) continue;
    const fs::path place = name.ends_with(".json") ? folder / "SubProcesses" : folder;
    fs::create_directory(place);
    write(place / name, text);
  }
  return folder;
}

void read_table(const fs::path& file, std::optional<std::size_t> legs) {
  EventReader reader(file, legs);
  for (EventChunk chunk; reader.read(chunk, 2);)
    FJ_CHECK(chunk.momenta.size() == 4 * reader.legs() * chunk.count);
}

/// Returns the text that the pieces add up to.
std::string read_event_file(const fs::path& file) {
  static ThreadPool pool(1);
  const std::vector<lhe::WeightInfo> weights = {{"new", "a < b"}};
  lhe::Reader reader(file);
  const lhe::Header& header = reader.header();
  std::ignore = reweight::RunSettings(header);
  lhe::weight_ids(header);
  FJ_CHECK(lhe::declare_weights(header, weights).size() > header.text.size());
  std::string whole = header.text, weighted;
  std::vector<lhe::Event> events;
  for (lhe::Chunk chunk; reader.read(chunk, 2); whole += chunk.text) {
    lhe::parse_events(chunk, events, pool);
    lhe::insert_weights(chunk, weights, std::vector<double>(events.size()), header.line_end(), weighted);
  }
  return whole;
}

/// A model keeps its Lorentz and colour structures as text until a diagram needs them.
void read_structures(const Model& model, const Vertex& vertex) {
  if (vertex.particles.size() < 3 || vertex.particles.size() > max_legs) return;
  std::vector<Spin> spins;
  std::vector<int> colours, places(vertex.particles.size());
  std::iota(places.begin(), places.end(), 0);
  for (const int particle : vertex.particles) {
    spins.push_back(model.particles[particle].spin);
    colours.push_back(model.particles[particle].colour);
  }
  for (const Vertex::Term& term : vertex.terms) {
    vertex_colour(model.colour[term.colour], colours, 0);
    const auto& [name, text, where] = model.lorentz[term.lorentz];
    for (const TensorProduct& product : expand_lorentz(parse_expression(text, where), where))
      vertex_monomial(product, spins, places, where);
  }
}

}  // namespace

/// Nearly every card loads `sm` anew, so a small one stands in for the built-in model.
int cards(std::string_view input, const Places& places) {
  static const Parameters defaults(load_model({.folders = {places.sources}}));
  return accepts([&] { parse_process_card(input, "card", {places.sources}); }) +
         accepts([&] { Parameters(defaults).parse_card(input, "card"); }) +
         accepts([&] { reweight::parse_reweight_card(input, places.scratch / "card"); });
}

int events(std::string_view input, const Places& places) {
  const fs::path file = write(places.scratch / "events", input);
  const bool is_gzip = input.starts_with("\x1F\x8B");
  if (input.starts_with(byte_order_mark)) input.remove_prefix(byte_order_mark.size());
  return accepts([&] { read_table(file, std::nullopt); }) + accepts([&] { read_table(file, 1); }) +
         accepts([&] { FJ_CHECK(read_event_file(file) == input || is_gzip); });
}

int model(std::string_view input, const Places& places) {
  unpack(input, places.scratch / "model");
  return accepts([&] {
    const bool complex_masses = input.find("complex masses") != std::string_view::npos;
    const auto loaded = load_model({"model", {places.scratch}, complex_masses});
    write_param_card(Parameters(loaded));
    for (const Vertex& vertex : loaded->vertices) read_structures(*loaded, vertex);
  });
}

int numbering(std::string_view input, const Places& places) {
  const fs::path folder = unpack(input, places.scratch / "numbering");
  return accepts([&] { format_numbering(read_numbering(folder, {21, 21, 6, -6})); });
}

}  // namespace feynjit::fuzz
