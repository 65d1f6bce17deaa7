#include "FrontEnd/Raja/RajaFrontEnd.h"

#include "FrontEnd/Raja/Closure.h"
#include "FrontEnd/Raja/Loops.h"
#include "FrontEnd/Raja/Preamble.h"
#include "FrontEnd/Raja/ResidencyGuards.h"
#include "Lower/ReducerNotes.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace apollo {
namespace {

constexpr const char *InPlaceOfGuards = R"(
// Only the plugin can make RAJA's other loops fetch Resident data.
[[maybe_unused]] static const bool apollo_residents_stay_on_host_ =
    ::apollo::detail::raja::do_without_guards();
)";

class RajaFrontEnd : public FrontEnd {
  std::optional<Library> library() const override {
    return Library{"RAJA",
                   "PolicyBaseT",
                   {{"apollo::detail::raja::Adapted", 0},
                    {"RAJA::detail::icount_adapter", 1}}};
  }

  void scan(const Token &Next, const SourceManager & /*Sources*/) override {
    OpensRaja |= FollowsKeyword && Next.is(tok::identifier) &&
                 Next.getIdentifierInfo()->isStr("RAJA");
    FollowsKeyword = Next.is(tok::kw_namespace);
  }

  Expected<Preparation> prepare(CompilerInstance &Compiler,
                                StringRef Source) override {
    // Under CUDA and HIP, RAJA's own back ends have the device.
    if (!OpensRaja || Compiler.getLangOpts().CUDA)
      return Preparation();
    return prepareForRaja(Compiler, Source);
  }

  FoundLoops findLoops(const LoweredFile &File,
                       const LoopFilter &Filter) override {
    FoundLoops Found = findRajaLoops(File.Known, File.Kernels, Filter);
    if (llvm::any_of(Found.Loops, [](const SourceLoop &Loop) {
          return Loop.Bound == nullptr;
        }))
      Found.StandaloneEnding = InPlaceOfGuards;
    return Found;
  }

  void markReducers(CodeGenerator &Generator) const override {
    noteHeldReducers(Generator, "RAJA", holdsThreadsTotal);
  }

  void editAST(const Libraries &Known,
               ArrayRef<Kernel> Kernels) const override {
    guardRajaLoops(Known.context(), Kernels);
  }

  bool OpensRaja = false;
  bool FollowsKeyword = false;
};

} // namespace

std::unique_ptr<FrontEnd> createRajaFrontEnd() {
  return std::make_unique<RajaFrontEnd>();
}

} // namespace apollo
