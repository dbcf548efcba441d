#include "ir/model/particle_names.h"

#include <cstdlib>
#include <map>

namespace feynjit {
namespace {

/// By positive code. The Higgs boson, 25, keeps the model's own name.
const std::map<int, std::string_view>& conventional_names() {
  static const std::map<int, std::string_view> names = {
      {1, "d"},          {2, "u"},         {3, "s"},         {4, "c"},          {5, "b"},
      {6, "t"},          {11, "e-"},       {12, "ve"},       {13, "mu-"},       {14, "vm"},
      {15, "ta-"},       {16, "vt"},       {21, "g"},        {22, "a"},         {23, "z"},
      {24, "w+"},        {35, "h2"},       {36, "h3"},       {37, "h+"},        {1000001, "dl"},
      {1000002, "ul"},   {1000003, "sl"},  {1000004, "cl"},  {1000005, "b1"},   {1000006, "t1"},
      {2000001, "dr"},   {2000002, "ur"},  {2000003, "sr"},  {2000004, "cr"},   {2000005, "b2"},
      {2000006, "t2"},   {1000011, "el-"}, {1000012, "sve"}, {1000013, "mul-"}, {1000014, "svm"},
      {1000015, "ta1-"}, {1000016, "svt"}, {2000011, "er-"}, {2000013, "mur-"}, {2000015, "ta2-"},
      {1000021, "go"},   {1000022, "n1"},  {1000023, "n2"},  {1000025, "n3"},   {1000035, "n4"},
      {1000024, "x1+"},  {1000037, "x2+"},
  };
  return names;
}

std::string conventional_name(const Particle& particle) {
  const auto found = conventional_names().find(std::abs(particle.pdg));
  if (found == conventional_names().end()) return particle.name;
  std::string name(found->second);
  if (particle.pdg > 0) return name;
  if (name.back() != '+' && name.back() != '-') return name + '~';
  name.back() = name.back() == '+' ? '-' : '+';
  return name;
}

}  // namespace

void use_conventional_names(Model& model) {
  // One renaming can free the name that another needs.
  for (bool changed = true; changed;) {
    changed = false;
    for (Particle& particle : model.particles) {
      const std::string name = conventional_name(particle);
      if (name == particle.name || model.find_particle(name)) continue;
      particle.name = name;
      changed = true;
    }
  }
}

}  // namespace feynjit
