#include "Analyse/Alignment.h"

#include "llvm/IR/GlobalVariable.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

std::uint64_t alignmentExpectedBy(const CallBase &Call) {
  std::uint64_t Most = 1;
  for (unsigned Number = 0; Number < Call.arg_size(); ++Number)
    Most = std::max(Most, Call.getParamAlign(Number).valueOrOne().value());
  for (unsigned Number = 0; Number < Call.getNumOperandBundles(); ++Number)
    if (const OperandBundleUse Bundle = Call.getOperandBundleAt(Number);
        Bundle.getTagName() == "align")
      if (const auto *Assumed = dyn_cast<ConstantInt>(Bundle.Inputs[1]))
        Most = std::max(Most, PowerOf2Ceil(Assumed->getZExtValue()));
  return Most;
}

} // namespace

std::uint64_t greatestAlignment(const Function &F) {
  std::uint64_t Most = 1;
  for (const Instruction &I : instructions(F)) {
    if (const auto *Load = dyn_cast<LoadInst>(&I))
      Most = std::max(Most, Load->getAlign().value());
    else if (const auto *Store = dyn_cast<StoreInst>(&I))
      Most = std::max(Most, Store->getAlign().value());
    else if (const auto *Call = dyn_cast<CallBase>(&I))
      Most = std::max(Most, alignmentExpectedBy(*Call));
    for (const Value *Operand : I.operands())
      if (const auto *Global =
              dyn_cast<GlobalVariable>(Operand->stripInBoundsOffsets()))
        Most = std::max(Most, Global->getAlign().valueOrOne().value());
  }
  return Most;
}

} // namespace apollo
