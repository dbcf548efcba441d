// LLVM IR to an object file. Clang could do this step too, but drops a pass only through -mllvm options,
// which are global to a process whose host program may use the same LLVM.
#include "jit/clang/machine_code.h"

#include <llvm-c/Transforms/PassBuilder.h>

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/CodeGen/Passes.h>
#include <llvm/CodeGen/TargetPassConfig.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Target/TargetMachine.h>

#include "ir/support/error.h"

namespace feynjit::jit {
namespace {

std::unique_ptr<llvm::LLVMTargetMachine> machine_for(const CpuTarget& target, llvm::CodeGenOptLevel level) {
  std::string reason;
  const llvm::Target* back_end = llvm::TargetRegistry::lookupTarget(target.triple, reason);
  if (back_end == nullptr) throw SystemError("LLVM cannot compile for {}: {}", target.name, reason);
  // With the default options, only operations that the front end has marked are fused, so pragmas hold.
  return std::unique_ptr<llvm::LLVMTargetMachine>(
      static_cast<llvm::LLVMTargetMachine*>(back_end->createTargetMachine(
          target.triple, target.cpu, target.features, {}, llvm::Reloc::PIC_, std::nullopt, level)));
}

/// Without a handler, LLVM prints an error and exits.
void collect_error(const llvm::DiagnosticInfo* diagnostic, void* errors) {
  if (diagnostic->getSeverity() != llvm::DS_Error) return;
  llvm::raw_string_ostream stream(*static_cast<std::string*>(errors));
  llvm::DiagnosticPrinterRawOStream printer(stream);
  diagnostic->print(printer);
}

/// A kernel's arithmetic is already simplified, so it needs little but inlining, unrolling and registers for
/// its arrays. That gives the code of -O2's passes in less than half of their time.
void optimise(llvm::Module& module, llvm::TargetMachine& machine) {
  constexpr const char* passes =
      "function(lower-expect,sroa,simplifycfg),always-inline,"
      "cgscc(inline,function(sroa,early-cse,simplifycfg,loop(loop-rotate,loop-unroll-full),sroa)),globaldce,"
      "function(instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),loop(indvars,loop-unroll-full),"
      "sroa,"
      "early-cse<memssa>,dse,instcombine<no-verify-fixpoint>,simplifycfg)";
  // The C interface, since the headers of the C++ one are slow to compile.
  const std::unique_ptr<LLVMOpaquePassBuilderOptions, decltype(&LLVMDisposePassBuilderOptions)> options(
      LLVMCreatePassBuilderOptions(), LLVMDisposePassBuilderOptions);
  FJ_CHECK(LLVMRunPasses(llvm::wrap(&module), passes, reinterpret_cast<LLVMTargetMachineRef>(&machine),
                         options.get()) == nullptr);
}

/// Register allocation takes a time that grows with the square of a block's length.
void split_long_blocks(llvm::Function& function) {
  constexpr int longest = 1000;
  for (llvm::BasicBlock& block : function) {
    int length = 0;
    for (llvm::Instruction& instruction : block) {
      // After a sum, as a product fuses only with a sum in its own block.
      const unsigned opcode = instruction.getOpcode();
      if (++length < longest || (opcode != llvm::Instruction::FAdd && opcode != llvm::Instruction::FSub))
        continue;
      // The rest is the outer loop's next block. Taking its address keeps it from being merged back.
      llvm::BlockAddress::get(block.splitBasicBlock(instruction.getNextNode()));
      break;
    }
  }
}

}  // namespace

std::string machine_code(llvm::Module& module, const CpuTarget& target, llvm::CodeGenOptLevel level) {
  std::string errors;
  module.getContext().setDiagnosticHandlerCallBack(collect_error, &errors);
  const auto machine = machine_for(target, level);
  if (level == llvm::CodeGenOptLevel::Default) optimise(module, *machine);
  for (llvm::Function& function : module) split_long_blocks(function);
  llvm::SmallVector<char, 0> object;
  llvm::raw_svector_ostream output(object);

  // The manager owns the passes.
  llvm::legacy::PassManager passes;
  passes.add(llvm::createTargetTransformInfoWrapperPass(machine->getTargetIRAnalysis()));
  passes.add(new llvm::TargetLibraryInfoWrapperPass(machine->getTargetTriple()));
  llvm::TargetPassConfig* pipeline = machine->createPassConfig(passes);
  auto* module_info = new llvm::MachineModuleInfoWrapperPass(machine.get());
  passes.add(pipeline);
  passes.add(module_info);

  pipeline->setDisableVerify(true);
  if (level != llvm::CodeGenOptLevel::Aggressive) {
    // On long straight-line code the schedulers cost a third of the compile time, and add spills.
    pipeline->disablePass(&llvm::MachineSchedulerID);
    pipeline->disablePass(&llvm::PostRASchedulerID);
    pipeline->disablePass(&llvm::PostMachineSchedulerID);
  }
  FJ_CHECK(!pipeline->addISelPasses());
  pipeline->addMachinePasses();
  pipeline->setInitialized();
  FJ_CHECK(!machine->addAsmPrinter(passes, output, nullptr, llvm::CodeGenFileType::ObjectFile,
                                   module_info->getMMI().getContext()));
  passes.add(llvm::createFreeMachineFunctionPass());

  passes.run(module);
  if (!errors.empty()) throw SystemError("LLVM cannot compile a kernel for {}:\n{}", target.name, errors);
  return {object.begin(), object.end()};
}

}  // namespace feynjit::jit
