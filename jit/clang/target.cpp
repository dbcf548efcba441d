// From a target's name to LLVM's triple, CPU and features.
#include <algorithm>
#include <vector>

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "jit/clang/clang.h"

namespace feynjit::jit {
namespace {

using Features = llvm::StringMap<bool>;

constexpr const char* x86_triple = "x86_64-unknown-linux-gnu";
constexpr const char* arm_triple = "aarch64-unknown-linux-gnu";

bool host_is_x86() { return llvm::Triple(llvm::sys::getProcessTriple()).isX86(); }

/// Asked once: a virtual machine traps each CPUID instruction.
const Features& host_features() {
  static const Features features = llvm::sys::getHostCPUFeatures();
  return features;
}

CpuTarget x86_target(const std::string& name, const std::string& cpu, const Features& features) {
  const bool avx512 = features.lookup("avx512f");
  const int narrow_bytes = features.lookup("avx") ? 32 : 16;
  return {.name = name,
          .vector_bytes = avx512 ? 64 : narrow_bytes,
          .vector_registers = avx512 ? 32 : 16,
          .has_fma = features.lookup("fma"),
          .triple = x86_triple,
          .cpu = cpu};
}

CpuTarget arm_target(const std::string& name, const std::string& cpu) {
  return {.name = name,
          .vector_bytes = 16,
          .vector_registers = 32,
          .has_fma = true,
          .triple = arm_triple,
          .cpu = cpu};
}

/// The features are spelled out, since a virtual machine may hide some that the CPU's name implies.
CpuTarget host_target() {
  const std::string name = llvm::sys::getHostCPUName().str();
  CpuTarget target = host_is_x86() ? x86_target(name, name == "generic" ? "x86-64" : name, host_features())
                                   : arm_target(name, name);
  std::vector<std::string> features;
  for (const auto& feature : host_features()) {
    features.push_back((feature.second ? "+" : "-") + feature.first().str());
  }
  std::ranges::sort(features);
  target.features = llvm::join(features, ",");
  target.runs_here = true;
  return target;
}

/// Compiled arithmetic never holds a system or cryptographic instruction, and virtual machines hide many.
bool matters_to_arithmetic(llvm::StringRef feature) {
  const auto starts = [&](llvm::StringRef prefix) { return feature.starts_with(prefix); };
  return std::ranges::any_of(
      std::initializer_list<llvm::StringRef>{"sse", "ssse", "avx", "fma", "xop", "f16c", "bmi", "tbm",
                                             "lzcnt", "popcnt", "movbe", "gfni"},
      starts);
}

CpuTarget named_x86_target(const std::string& name, const std::string& cpu) {
  llvm::SmallVector<llvm::StringRef> names;
  llvm::X86::getFeaturesForCPU(cpu, names);
  Features features;
  for (const llvm::StringRef feature : names) {
    features[feature] = true;
    llvm::X86::updateImpliedFeatures(feature, true, features);
  }
  CpuTarget target = x86_target(name, cpu, features);
  target.runs_here = host_is_x86() && llvm::all_of(features.keys(), [](llvm::StringRef feature) {
                       return !matters_to_arithmetic(feature) || host_features().lookup(feature);
                     });
  return target;
}

CpuTarget named_arm_target(const std::string& name, const std::string& cpu) {
  CpuTarget target = arm_target(name, cpu);
  target.runs_here = !host_is_x86() && (cpu == "generic" || cpu == llvm::sys::getHostCPUName());
  return target;
}

}  // namespace

std::optional<CpuTarget> find_llvm_target(const std::string& name) {
  if (name == "host") return host_target();
  if (name == "sse4") return named_x86_target(name, "x86-64-v2");
  if (name == "avx2") return named_x86_target(name, "x86-64-v3");
  if (name == "avx512") return named_x86_target(name, "x86-64-v4");
  if (name == "neon") return named_arm_target(name, "generic");

  llvm::SmallVector<llvm::StringRef> x86_names;
  llvm::X86::fillValidCPUArchList(x86_names, /*Only64Bit=*/true);
  if (llvm::is_contained(x86_names, name)) return named_x86_target(name, name);
  if (llvm::AArch64::parseCpu(name)) return named_arm_target(name, name);
  return std::nullopt;
}

}  // namespace feynjit::jit
