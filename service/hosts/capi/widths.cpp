// Decay tables as flat arrays.
#include "service/engine/widths/widths.h"

#include "service/hosts/capi/handles.h"

using namespace feynjit;
using namespace feynjit::capi;

fj_status fj_get_decays(fj_process* process, const char* particle, fj_decays* decays) {
  return with_session(process, [&](Session& session) {
    const std::size_t size = sized(decays, "fj_decays").size;
    const Process& loaded = session.process();
    const Model& model = loaded.model();
    const int parent = particle_called(model, required(particle, "the particle"));
    const DecayTable table = loaded.widths().tables(loaded.parameters(), {&parent, 1})[0];

    thread_local struct {
      std::string name, note, slha;
      std::vector<std::int32_t> products;
      std::vector<double> widths, errors;
    } kept;
    kept = {model.particles[parent].name, table.note(), to_slha(table, model)};
    for (const auto& [products, width, error] : table.channels) {
      for (const int product : products) kept.products.push_back(model.particles[product].pdg);
      kept.widths.push_back(width);
      kept.errors.push_back(error);
      kept.products.resize(3 * kept.widths.size());
    }
    const fj_decays answer = {.size = size,
                              .pdg = model.particles[parent].pdg,
                              .name = kept.name.c_str(),
                              .width = table.width(),
                              .error = table.error(),
                              .left_out = table.left_out(),
                              .note = kept.note.c_str(),
                              .slha = kept.slha.c_str(),
                              .count = table.channels.size(),
                              .products = kept.products.data(),
                              .widths = kept.widths.data(),
                              .errors = kept.errors.data()};
    std::memcpy(decays, &answer, std::min(size, sizeof answer));
  });
}
