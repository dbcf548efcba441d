// A model small enough to read at a glance, which each test extends.
#pragma once

#include <algorithm>
#include <complex>
#include <map>
#include <string>

#include "ir/model/load_model.h"
#include "ir/model/parameters.h"
#include "tests/support/testing.h"

namespace feynjit::testing {

/// A scalar `S` of mass MS and width WS, with the inputs x = 2, y = 3 and aS = 0.1.
struct ToyModel {
  std::map<std::string, std::string> files = {
      {"parameters.py", R"(ZERO = Parameter(name='ZERO', nature='internal', type='real', value='0.0')
aS = Parameter('aS', 'external', 'real', 0.1, lhablock='SMINPUTS', lhacode=[3])
x = Parameter('x', 'external', 'real', 2, lhablock='Toy', lhacode=[1])
y = Parameter('y', 'external', 'real', 3, lhablock='Toy', lhacode=[2, 1])
MS = Parameter('MS', 'external', 'real', 50, lhablock='MASS', lhacode=[99])
WS = Parameter('WS', 'external', 'real', 4, lhablock='DECAY', lhacode=[99])
G = Parameter('G', 'internal', 'real', '2*cmath.sqrt(aS)*cmath.sqrt(cmath.pi)')
)"},
      {"particles.py",
       "import parameters as Param\nS = Particle(99, 'S', 'S', 1, 1, Param.MS, Param.WS, charge=0)\n"},
      {"lorentz.py", "one = Lorentz(name='one', spins=[1, 1, 1], structure='1')\n"},
      {"couplings.py", ""},
      {"vertices.py", "import particles as P\nimport couplings as C\nimport lorentz as L\n"},
  };

  /// A coupling, with a vertex of its own.
  ToyModel& couple(const std::string& name, const std::string& formula,
                   const std::string& orders = "'NP': 1") {
    files["couplings.py"] += fmt::format("{0} = Coupling('{0}', \"{1}\", {{{2}}})\n", name, formula, orders);
    files["vertices.py"] +=
        fmt::format("Vertex('{0}', [P.S, P.S, P.S], ['1'], [L.one], {{(0,0): C.{0}}})\n", name);
    return *this;
  }

  ToyModel& add(const std::string& file, const std::string& lines) {
    files[file] += lines + "\n";
    return *this;
  }

  ToyModel& restrict(const std::string& x, const std::string& y, const std::string& mass = "50",
                     const std::string& width = "4") {
    return add("restrict_default.dat", card(x, y, mass, width));
  }

  static std::string card(const std::string& x, const std::string& y, const std::string& mass = "50",
                          const std::string& width = "4") {
    return fmt::format("Block sminputs\n 3 0.1\nBlock toy\n 1 {}\n 2 1 {}\nBlock mass\n 99 {}\nDECAY 99 {}\n",
                       x, y, mass, width);
  }

  void write(const TemporaryFolder& folder, const std::filesystem::path& name = "toy") const {
    for (const auto& [file, text] : files) folder.write(name / file, text);
  }

  [[nodiscard]] std::shared_ptr<const Model> load(ModelRequest request = {.name = "toy"}) const {
    const TemporaryFolder folder;
    write(folder);
    request.folders = {folder.path()};
    return load_model(request);
  }
};

inline ParameterInfo parameter(const Parameters& parameters, std::string_view name) {
  const std::vector<ParameterInfo> all = parameters.list();
  const auto found = std::ranges::find(all, name, &ParameterInfo::name);
  REQUIRE(found != all.end());
  return *found;
}

inline bool close(std::complex<double> value, std::complex<double> expected) {
  return std::abs(value - expected) <= 1e-14 * std::abs(expected);
}

}  // namespace feynjit::testing
