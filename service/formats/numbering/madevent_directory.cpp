#include "service/formats/numbering/madevent_directory.h"

#include <algorithm>
#include <cstdlib>
#include <map>

namespace feynjit {
namespace {

bool is_there(const std::filesystem::path& file) {
  std::error_code error;
  return std::filesystem::exists(file, error);
}

class DirectoryReader {
 public:
  explicit DirectoryReader(const std::filesystem::path& directory)
      : directory_(directory),
        sizes_(directory / "nexternal.inc"),
        legs_(sizes_.constant("nexternal")),
        subprocesses_(FortranSource(directory / "maxamps.inc").constant("maxsproc")),
        les_houches_(directory / "leshouche.inc"),
        configs_(directory / "configs.inc"),
        diagrams_(FortranSource(directory / "config_subproc_map.inc"), "confsub"),
        allowed_(FortranSource(directory / "coloramps.inc"), "icolamp") {
    if (legs_ > max_legs)
      throw UserError({sizes_.name()}, "{} legs are too many; {} is the most", legs_, max_legs);
  }

  [[nodiscard]] std::vector<MadEventSubprocess> read() const {
    std::vector<MadEventSubprocess> all;
    for (int k = 1; k <= subprocesses_; ++k) all.push_back(subprocess(k));
    return all;
  }

 private:
  [[nodiscard]] MadEventSubprocess subprocess(int k) const {
    const FortranSource matrix(matrix_file(k));
    MadEventSubprocess result;
    result.particles = FortranArray(les_houches_, "idup").row({1, k}, legs_).values;
    result.incoming = sizes_.constant("nincoming");
    result.propagators = inspect_propagator_calls(matrix, result.incoming);
    result.helicity_loop = inspect_helicity_loop(matrix, result.incoming);
    Numbering& numbering = result.numbering;
    numbering.where = {directory_.string()};
    const FortranArray helicities(matrix, "nhel");
    for (int h = 1, count = matrix.constant("ncomb"); h <= count; ++h)
      numbering.helicities.push_back(helicities.row({h}, legs_).values);
    numbering.flows = flows(k);
    for (int config = 1; config == 1 || diagrams_.has({config}); ++config) {
      const std::vector<int>& diagrams = diagrams_.row({config}, subprocesses_).values;
      const auto diagram = static_cast<std::uint32_t>(diagrams[k - 1]);
      result.diagram_of_config.push_back(diagram);
      if (diagram == 0) continue;
      // TPRID holds the codes of the first subprocess that has the configuration.
      const bool is_borrowed = std::count(diagrams.begin(), diagrams.begin() + (k - 1), 0) < k - 1;
      numbering.channels.push_back({diagram, propagators(config, k),
                                    allowed_flows(config, k, numbering.flows.size()), place_of(config),
                                    is_borrowed});
    }
    return result;
  }

  /// Helicity recycling renames the file, and drops rows from the one that it compiles.
  [[nodiscard]] std::filesystem::path matrix_file(int k) const {
    const std::filesystem::path original = directory_ / fmt::format("matrix{}_orig.f", k);
    return is_there(original) ? original : directory_ / fmt::format("matrix{}.f", k);
  }

  [[nodiscard]] std::vector<std::vector<ColourTags>> flows(int k) const {
    const FortranArray tags(les_houches_, "icolup");
    std::vector<std::vector<ColourTags>> all;
    for (int flow = 1; flow == 1 || tags.has({1, flow, k}); ++flow) {
      const std::vector<int>& colours = tags.row({1, flow, k}, legs_).values;
      const std::vector<int>& anticolours = tags.row({2, flow, k}, legs_).values;
      auto& row = all.emplace_back();
      for (int leg = 0; leg < legs_; ++leg) row.push_back({colours[leg], anticolours[leg]});
    }
    return all;
  }

  [[nodiscard]] std::vector<std::uint32_t> allowed_flows(int config, int k, std::size_t count) const {
    const std::vector<int>& is_allowed = allowed_.row({config, k}, count).values;
    std::vector<std::uint32_t> flows;
    for (std::uint32_t flow = 1; flow <= count; ++flow)
      if (is_allowed[flow - 1] != 0) flows.push_back(flow);
    return flows;
  }

  [[nodiscard]] Location place_of(int config) const {
    return forest_.has({-1, config}) ? forest_.row({-1, config}, 2).where : Location{configs_.name()};
  }

  /// Lines are numbered -1, -2, ..., and each joins two legs or earlier lines.
  [[nodiscard]] std::vector<Propagator> propagators(int config, int k) const {
    std::map<int, LegSet> legs_of;
    for (int leg = 1; leg <= legs_; ++leg) legs_of[leg] = only(leg - 1);
    std::map<LegSet, int> particle_of;
    for (int line = -1; forest_.has({line, config}); --line) {
      const FortranArray::Row& daughters = forest_.row({line, config}, 2);
      LegSet legs = 0;
      for (const int daughter : daughters.values) {
        if (!legs_of.contains(daughter))
          throw UserError(daughters.where, "{} is neither a leg nor an earlier line", daughter);
        legs |= legs_of[daughter];
      }
      legs_of[line] = legs;
      if (contains(legs, 0)) legs ^= first_legs(legs_);
      // A chain of t-channels ends on a leg, or on a line that it has reached from the other beam already.
      // Some releases give that one no code.
      if (std::popcount(legs) < 2 || std::popcount(legs) > legs_ - 2 || particle_of.contains(legs)) continue;
      particle_of.emplace(legs, particle(line, config, k));
    }
    std::vector<Propagator> all;
    for (const auto& [legs, pdg] : particle_of)
      if (!is_fake(pdg)) all.push_back({legs, pdg});
    return all;
  }

  [[nodiscard]] int particle(int line, int config, int k) const {
    const int code =
        s_channel_.has({line, config}) ? s_channel_.row({line, config}, subprocesses_).values[k - 1] : 0;
    return std::abs(code != 0 ? code : t_channel_.row({line, config}, 1).values.front());
  }

  /// MadEvent splits a vertex of more than three lines with a particle that the model does not have.
  [[nodiscard]] bool is_fake(int pdg) const {
    return fake_.has({}) && fake_.row({}, 1).values.front() == pdg;
  }

  std::filesystem::path directory_;
  FortranSource sizes_;
  int legs_, subprocesses_;
  FortranSource les_houches_, configs_;
  FortranArray diagrams_, allowed_;
  FortranArray forest_{configs_, "iforest"}, s_channel_{configs_, "sprop"}, t_channel_{configs_, "tprid"};
  FortranArray fake_{configs_, "fake_id"};
};

}  // namespace

bool is_madevent_directory(const std::filesystem::path& directory) {
  return is_there(directory / "leshouche.inc") && is_there(directory / "configs.inc");
}

std::vector<MadEventSubprocess> read_madevent_directory(const std::filesystem::path& directory) {
  if (!is_madevent_directory(directory)) {
    throw UserError(
        {directory.string()},
        "expected a MadEvent directory such as SubProcesses/P1_gg_ttx, with leshouche.inc and configs.inc");
  }
  return DirectoryReader(directory).read();
}

}  // namespace feynjit
