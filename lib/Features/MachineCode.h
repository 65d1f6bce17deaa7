// Compiles one iteration of each kernel for the real target, to see what it is
// made of.
#pragma once

#include "Features/Disassemble.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/CodeGen.h"

#include <cstdint>
#include <string>
#include <vector>

namespace llvm {
class Function;
} // namespace llvm

namespace apollo {

struct Backend {
  std::string Cpu;
  std::string Features;
  llvm::Reloc::Model Relocation = llvm::Reloc::PIC_;
};

struct CompiledBody {
  GroupCounts Instructions;
  std::uint64_t Hash = 0;
  /// Forcing it into vector lanes is likely to succeed.
  bool SuitsSimd = false;
  /// It could round differently on a target with fused multiply-add.
  bool IsFusable = true;
};

struct MachineCode {
  std::vector<CompiledBody> Bodies;
  /// Of everything in the bodies, constants and names included.
  std::uint64_t Hash = 0;
};

/// The functions are of one module, and their calls are inlined.
llvm::Expected<MachineCode>
compileIterations(llvm::ArrayRef<llvm::Function *> Iterations,
                  const Backend &Options);

} // namespace apollo
