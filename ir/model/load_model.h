// `import model`.
#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "ir/model/model.h"

namespace feynjit {

struct ModelRequest {
  /// `add model`
  struct Addition {
    std::string name;
    std::map<std::string, std::string> identified =
        {};  ///< the other name of each of these particles of its own
    Location where;
  };

  std::string name = "sm";                     ///< MODEL or MODEL-RESTRICTION, where MODEL may be a path
  std::vector<std::filesystem::path> folders;  ///< searched in this order, before the built-in models
  bool complex_mass_scheme = false;
  bool keep_names = false;  ///< the model's own particle names, as with MadGraph's `-modelname`
  Location where;           ///< of the request, for errors
  std::vector<Addition> additions = {};
};

std::shared_ptr<const Model> load_model(const ModelRequest& request);

struct Series;
/// Gives a new coupling its parts or its refusal, from its value at any parameters.
void split_into_parts(Coupling& coupling, const Series& value);

}  // namespace feynjit
