#pragma once

#include "Support/Refusal.h"

#include "llvm/ADT/Twine.h"

#include <vector>

namespace llvm {
class Instruction;
} // namespace llvm

namespace apollo {

Refusal refusalAt(const llvm::Instruction *At, const llvm::Twine &Reason,
                  const llvm::Twine &Fix);

/// Collects refusals, one for each place.
class RefusalCollector {
public:
  /// `At` is null for something about the body as a whole.
  void refuse(const llvm::Instruction *At, const llvm::Twine &Reason,
              const llvm::Twine &Fix);
  void add(Refusal New);

  bool empty() const { return Found.empty(); }
  std::vector<Refusal> take() { return std::move(Found); }

private:
  std::vector<Refusal> Found;
};

} // namespace apollo
