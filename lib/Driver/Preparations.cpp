#include "Driver/Preparations.h"

#include "Lower/Tokens.h"

#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace apollo {

llvm::Error Preparations::prepare() {
  SourceManager &Sources = Compiler.getSourceManager();
  forEachToken(Compiler, mainTextOf(Sources),
               [&](const Token &Next, const SourceManager &Scanned) {
                 for (const auto &Each : All)
                   Each->scan(Next, Scanned);
               });
  for (const auto &Each : All) {
    if (llvm::Error Failure = Each->prepare(Compiler, mainTextOf(Sources))
                                  .moveInto(Needs.emplace_back()))
      return Failure;
    if (llvm::Error Failure = applyEdits(Sources, Needs.back().Edits))
      return Failure;
  }
  return llvm::Error::success();
}

bool Preparations::mayHaveLoops() const {
  return llvm::any_of(Needs,
                      [](const Preparation &Own) { return Own.MayHaveLoops; });
}

std::string Preparations::preamble() const {
  std::string Text;
  for (const Preparation &Own : Needs)
    Text += Own.Preamble;
  return Text;
}

bool Preparations::retract(const SourceErrors &Errors) {
  bool HasChanged = false;
  for (const auto &[Each, Own] : llvm::zip(All, Needs))
    HasChanged |= Each->retract(Errors, Own);
  return HasChanged;
}

void Preparations::review(FilePlan &File) {
  for (const auto &[Each, Own] : llvm::zip(All, Needs))
    Each->review(File.Kernels, Own);
  File.Preamble = preamble();
}

llvm::Error Preparations::apply(EditedFiles &Edits) const {
  for (const Preparation &Own : Needs)
    for (const auto &[Path, Text] : Own.Edits)
      Edits[Path] = Text;
  return applyEdits(Compiler.getSourceManager(), Edits);
}

void Preparations::addWarnings(FilePlan &File) const {
  for (const Preparation &Own : llvm::reverse(Needs))
    if (!Own.Warning.empty())
      File.Warnings.insert(File.Warnings.begin(), {{}, Own.Warning});
}

} // namespace apollo
