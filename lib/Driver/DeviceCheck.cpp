#include "Driver/DeviceCheck.h"

#include "Discover/CodeHash.h"
#include "Discover/Identity.h"
#include "Discover/Places.h"
#include "Driver/Diagnose.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Frontend/CompilerInstance.h"

using namespace clang;

namespace apollo {
namespace {

/// As `refusal_mark` in apollo/detail/interface.hpp.
constexpr llvm::StringLiteral RefusalMark = "apollo-refused-kernel:";

constexpr const char *AvoidDifferences =
    "keep #if on the target's macros, and 'declare variant', away from what "
    "the loop uses";

Refusal explain(const CodeHasher::Statement *Differing,
                const SourceManager &Sources) {
  Refusal Why{{},
              "the device sees other code here than the host does",
              AvoidDifferences};
  if (Differing == nullptr || Differing->Location.isInvalid())
    return Why;
  Why.Stack = {placeOf(Sources.getFileLoc(Differing->Location), Sources)};
  if (Differing->DeviceOverload != nullptr) {
    const std::string Name = Differing->DeviceOverload->getNameAsString();
    Why.Reason = "the device has an overload of '" + Name +
                 "' that the host does not call";
    Why.Fix =
        "write 'std::" + Name + "', or else name the function by its namespace";
  }
  return Why;
}

/// Its name is its own within the program, and no linker drops it.
void addToImage(const std::string &Text, std::uint64_t Id,
                CompilerInstance &Compiler) {
  ASTContext &Context = Compiler.getASTContext();
  const QualType Type =
      Context.getStringLiteralArrayType(Context.CharTy, Text.size());
  auto *Mark = VarDecl::Create(
      Context, Context.getTranslationUnitDecl(), {}, {},
      &Context.Idents.get("apollo_refused_kernel_" + std::to_string(Id)), Type,
      nullptr, SC_Extern);
  Mark->setInit(clang::StringLiteral::Create(Context, Text,
                                             StringLiteralKind::Ordinary, false,
                                             Type, SourceLocation()));
  Mark->addAttr(WeakAttr::CreateImplicit(Context));
  Mark->addAttr(UsedAttr::CreateImplicit(Context));
  Mark->addAttr(RetainAttr::CreateImplicit(Context));
  Mark->addAttr(OMPDeclareTargetDeclAttr::CreateImplicit(
      Context, OMPDeclareTargetDeclAttr::MT_To,
      OMPDeclareTargetDeclAttr::DT_NoHost, nullptr, false, 1));
  Compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(Mark));
}

} // namespace

void checkDeviceSeesSameCode(const HostResults &FromHost,
                             ArrayRef<Kernel> Kernels,
                             CompilerInstance &Compiler) {
  ASTContext &Context = Compiler.getASTContext();
  std::map<std::uint64_t, Kernel> Seen;
  for (const Kernel &K : Kernels)
    Seen.emplace(K.Key, K);
  const llvm::DenseSet<std::uint64_t> Statements(FromHost.Statements.begin(),
                                                 FromHost.Statements.end());
  CodeHasher Hasher(Context);
  std::vector<KernelPlan> Refused;
  for (const OffloadedKernel &Analysed : FromHost.Kernels) {
    const auto Found = Seen.find(Analysed.Key);
    Refusal Why{{}, "the device does not see this loop", AvoidDifferences};
    if (Found != Seen.end()) {
      const Kernel &K = Found->second;
      if (K.Call != nullptr &&
          K.PlannedFingerprint == fingerprintOf(K, Context) &&
          Hasher.hash(K) == Analysed.CodeHash)
        continue;
      Why = explain(Hasher.findUnknown(K, Statements),
                    Context.getSourceManager());
    }
    addToImage(RefusalMark.str() + std::to_string(Analysed.DeviceId),
               Analysed.DeviceId, Compiler);
    KernelPlan &Plan = Refused.emplace_back();
    Plan.Contract.Runs = Analysed.Runs;
    Plan.Location = Analysed.Location;
    Plan.Spelling = Analysed.Spelling;
    Plan.Refusals = {std::move(Why)};
  }

  FilePlan File;
  File.Kernels = std::move(Refused);
  File.Target = Devices::Gpu;
  diagnose(File, FromHost.ShowsRemarks ? Remarks::Refusals : Remarks::None,
           Context);
}

} // namespace apollo
