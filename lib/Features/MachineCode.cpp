#include "Features/MachineCode.h"

#include "IR/Passes.h"
#include "Normalise/Inputs.h"

#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/Operator.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/TargetSelect.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace apollo {
namespace {

Expected<std::unique_ptr<TargetMachine>> createMachine(const Module &M,
                                                       const Backend &Options) {
  InitializeAllTargets();
  InitializeAllTargetMCs();
  InitializeAllAsmPrinters();
  InitializeAllAsmParsers();
  InitializeAllDisassemblers();
  std::string Problem;
  const Target *Found =
      TargetRegistry::lookupTarget(M.getTargetTriple(), Problem);
  if (Found == nullptr)
    return createStringError(Problem);
  return std::unique_ptr<TargetMachine>(
      Found->createTargetMachine(M.getTargetTriple(), Options.Cpu,
                                 Options.Features, {}, Options.Relocation));
}

std::string symbolOf(std::size_t Number) {
  return "apollo.iteration." + std::to_string(Number);
}

/// A module of only these functions, with the constants that they may fold.
std::unique_ptr<Module> extract(ArrayRef<Function *> Iterations) {
  const SmallPtrSet<const GlobalValue *, 16> Wanted(Iterations.begin(),
                                                    Iterations.end());
  ValueToValueMapTy Copies;
  auto M = CloneModule(*Iterations.front()->getParent(), Copies,
                       [&](const GlobalValue *Symbol) {
                         const auto *Global = dyn_cast<GlobalVariable>(Symbol);
                         return Wanted.contains(Symbol) ||
                                (Global != nullptr && Global->isConstant() &&
                                 Global->hasInitializer() &&
                                 !Global->getInitializer()->needsRelocation());
                       });
  for (const auto &[Number, Original] : enumerate(Iterations)) {
    auto *Copy = cast<Function>(Copies[Original]);
    Copy->setName(symbolOf(Number));
    Copy->setLinkage(GlobalValue::ExternalLinkage);
    Copy->setComdat(nullptr);
  }
  // A multiversioned function has lost its resolver's body.
  for (GlobalIFunc &Chosen : make_early_inc_range(M->ifuncs())) {
    Function *Declared =
        Function::Create(cast<FunctionType>(Chosen.getValueType()),
                         GlobalValue::ExternalLinkage, "", *M);
    Declared->takeName(&Chosen);
    Chosen.replaceAllUsesWith(Declared);
    Chosen.eraseFromParent();
  }
  for (GlobalVariable &Global : make_early_inc_range(M->globals()))
    if (Global.use_empty())
      Global.eraseFromParent();
  M->setModuleInlineAsm("");
  StripDebugInfo(*M);
  return M;
}

/// Forcing any other into lanes would fail, or be slower than leaving it.
bool suitsSimd(const Function &F) {
  SmallVector<std::pair<const BasicBlock *, const BasicBlock *>> BackEdges;
  FindFunctionBackedges(F, BackEdges);
  return BackEdges.empty() &&
         none_of(instructions(F), [](const Instruction &I) {
           if (const auto *Call = dyn_cast<IntrinsicInst>(&I))
             return !isTriviallyVectorizable(Call->getIntrinsicID()) &&
                    !isHint(*Call);
           const Type *Made =
               isa<StoreInst>(I) ? I.getOperand(0)->getType() : I.getType();
           return isa<AllocaInst, CallBase, SwitchInst, UnreachableInst>(I) ||
                  I.isAtomic() || I.isVolatile() || Made->isVectorTy() ||
                  Made->isAggregateType();
         });
}

/// What is still a call here may yet be inlined, at link time.
bool isFusable(const Function &F) {
  return any_of(instructions(F), [](const Instruction &I) {
    if (isa<FPMathOperator>(I) && I.hasAllowContract())
      return true;
    const auto *Call = dyn_cast<CallBase>(&I);
    return Call != nullptr &&
           is_contained({Intrinsic::not_intrinsic, Intrinsic::fmuladd,
                         Intrinsic::experimental_constrained_fmuladd},
                        Call->getIntrinsicID());
  });
}

std::uint64_t hashOf(const Function &F) {
  std::string Text = std::to_string(StructuralHash(F, /*DetailedHash=*/true));
  for (const Instruction &I : instructions(F))
    if (const auto *Call = dyn_cast<CallBase>(&I))
      Text += Call->getCalledOperand()->getName();
  return xxh3_64bits(Text);
}

} // namespace

Expected<MachineCode> compileIterations(ArrayRef<Function *> Iterations,
                                        const Backend &Options) {
  const std::unique_ptr<Module> M = extract(Iterations);
  auto Machine = createMachine(*M, Options);
  if (!Machine)
    return Machine.takeError();
  optimiseAsScalarCode(*M, **Machine);

  MachineCode Result;
  for (std::size_t I = 0; I < Iterations.size(); ++I) {
    const Function &F = *M->getFunction(symbolOf(I));
    Result.Bodies.push_back({{}, hashOf(F), suitsSimd(F), isFusable(F)});
  }

  SmallString<0> Object;
  raw_svector_ostream Stream(Object);
  legacy::PassManager Passes;
  // Without these the back end is not Clang's: std::sqrt stays a call.
  Passes.add(
      createTargetTransformInfoWrapperPass((*Machine)->getTargetIRAnalysis()));
  Passes.add(new TargetLibraryInfoWrapperPass((*Machine)->getTargetTriple()));
  if ((*Machine)->addPassesToEmitFile(Passes, Stream, nullptr,
                                      CodeGenFileType::ObjectFile))
    return createStringError("LLVM cannot write object files for this target");
  Passes.run(*M);
  Result.Hash = xxh3_64bits(Object);

  auto Counts = countInstructions({Object, "features"}, **Machine);
  if (!Counts)
    return Counts.takeError();
  for (const auto &[Number, Body] : enumerate(Result.Bodies))
    Body.Instructions = Counts->lookup(symbolOf(Number));
  return Result;
}

} // namespace apollo
