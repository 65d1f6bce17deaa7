#include "Driver/Translate.h"

#include "Analyse/Analyse.h"
#include "Analyse/Inputs.h"
#include "Discover/Enclosure.h"
#include "Discover/Identity.h"
#include "Discover/InputNames.h"
#include "Discover/Kernels.h"
#include "Discover/Places.h"
#include "Emit/Appendix.h"
#include "Features/MachineCode.h"
#include "Features/Mnemonics.h"
#include "Lower/Inline.h"
#include "Lower/Lower.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace clang;

namespace apollo {
namespace {

/// Frames inside libraries would only hide the line that the user can change.
void keepUserFrames(Refusal &Why, ASTContext &Context) {
  llvm::erase_if(Why.Stack, [&](const Place &Frame) {
    return !isUserCode(locationOf(Frame, Context.getSourceManager()), Context);
  });
}

/// One line can be refused many times inside a library function.
void keepUserFrames(std::vector<Refusal> &Refusals, ASTContext &Context) {
  std::vector<Refusal> Distinct;
  for (Refusal &Why : Refusals) {
    keepUserFrames(Why, Context);
    if (llvm::none_of(Distinct, [&](const Refusal &Seen) {
          return Seen.Stack == Why.Stack;
        }))
      Distinct.push_back(std::move(Why));
  }
  Refusals = std::move(Distinct);
}

void addFeatures(KernelPlan &Plan, const CompiledBody &Code) {
  Plan.Features.emplace_back("func_size", 0);
  for (const char *Group : MnemonicGroups) {
    const auto Found = Code.Instructions.find(Group);
    const unsigned Count = Found != Code.Instructions.end() ? Found->second : 0;
    Plan.Features.emplace_back(Group, Count);
    Plan.Features.front().second += Count;
  }
  Plan.Features.emplace_back("loop_depth", Plan.Data.InnerLoopDepth + 1);
  Plan.Features.emplace_back("bytes_read", Plan.Data.BytesRead);
  Plan.Features.emplace_back("bytes_written", Plan.Data.BytesWritten);
  Plan.BodyHash = llvm::utohexstr(Code.Hash, /*LowerCase=*/true, 16);
  Plan.SuitsSimd = Code.SuitsSimd;
  Plan.IsFusable = Code.IsFusable;
}

KernelPlan planKernel(const Kernel &K, llvm::Function &Iteration,
                      LoopTraits Traits, ASTContext &Context) {
  KernelPlan Plan;
  Plan.Site = K.Site;
  Plan.Ordinal = K.Ordinal;
  Plan.Fingerprint = fingerprintOf(K, Context);
  Plan.Runs = K.Runs;
  Plan.Location = placeOf(K.Location, Context.getSourceManager());
  Plan.Function = functionNameOf(K, Context);
  const CXXRecordDecl *Segments = K.Index->getAsCXXRecordDecl();
  Plan.IndexType =
      Segments != nullptr ? Segments->getName().str() : K.Index.getAsString();
  Plan.IsOverRange = Segments == nullptr || Plan.IndexType == "RangeSegment";
  const CXXRecordDecl *Body = K.Body->getAsCXXRecordDecl();
  Plan.IsLambda = Body != nullptr && Body->isLambda();
  Traits.IndexIsSigned = !K.Index->isUnsignedIntegerType();
  Traits.IsIndependent = K.Runs != Policy::Serial;
  Plan.Data = analyse(Iteration, Traits);
  Plan.Names = nameInputs(Plan.Data.Inputs, K.Body, Context);
  return Plan;
}

bool requiresUnifiedMemory(const DeclContext &Scope) {
  return llvm::any_of(Scope.decls(), [](const Decl *Member) {
    if (const auto *Requires = dyn_cast<OMPRequiresDecl>(Member))
      return llvm::any_of(Requires->clauselists(),
                          llvm::IsaPred<OMPUnifiedSharedMemoryClause>);
    return isa<NamespaceDecl, LinkageSpecDecl>(Member) &&
           requiresUnifiedMemory(*cast<DeclContext>(Member));
  });
}

/// What the back end gets: a reducer's notes are no part of the body.
llvm::Function *withoutNotes(llvm::Function &Iteration) {
  if (llvm::none_of(instructions(Iteration), isReducerNote))
    return &Iteration;
  llvm::ValueToValueMapTy Copies;
  llvm::Function *Plain = llvm::CloneFunction(&Iteration, Copies);
  for (llvm::Instruction &I : llvm::make_early_inc_range(instructions(Plain)))
    if (isReducerNote(I))
      I.eraseFromParent();
  return Plain;
}

llvm::Expected<FilePlan> planFile(CompilerInstance &Compiler,
                                  CodeGenerator &Generator, Devices Target) {
  ASTContext &Context = Compiler.getASTContext();
  const std::vector<Kernel> Kernels = findKernels(Context);
  FilePlan File;
  File.Target = Target;
  if (Kernels.empty())
    return File;

  const std::vector<bool> Enclosed = findEnclosed(Kernels, Generator);
  std::vector<llvm::Function *> Iterations;
  std::vector<llvm::Function *> Bodies;
  for (const Kernel &K : Kernels) {
    llvm::Function *Iteration =
        K.Iteration == nullptr ? nullptr
                               : Generator.GetModule()->getFunction(
                                     Generator.GetMangledName(K.Iteration));
    if (Iteration == nullptr || Iteration->isDeclaration())
      return llvm::createStringError(
          "no code was generated for the kernel at " +
          placeOf(K.Location, Context.getSourceManager()).str());
    inlineEverything(*Iteration);
    Iterations.push_back(Iteration);
    Bodies.push_back(withoutNotes(*Iteration));
  }

  const clang::TargetOptions &Machine = Compiler.getTargetOpts();
  auto Code =
      compileIterations(Bodies, {Machine.CPU, llvm::join(Machine.Features, ","),
                                 Compiler.getCodeGenOpts().RelocationModel});
  if (!Code)
    return Code.takeError();
  File.Hash = Code->Hash ^
              llvm::xxh3_64bits(Compiler.getPreprocessor().getPredefines());

  const std::vector<std::string> Ids = loopIdsOf(Kernels, Context);
  LoopTraits Traits{};
  Traits.Target = Target;
  Traits.IsUnified = Compiler.getLangOpts().OpenMPForceUSM ||
                     requiresUnifiedMemory(*Context.getTranslationUnitDecl());
  for (std::size_t I = 0; I < Kernels.size(); ++I) {
    KernelPlan Plan = planKernel(Kernels[I], *Iterations[I], Traits, Context);
    Plan.IsEnclosed = Enclosed[I];
    chooseVariants(Plan, Target);
    keepUserFrames(Plan.Refusals, Context);
    Plan.LoopId = Ids[I];
    addFeatures(Plan, Code->Bodies[I]);
    File.Kernels.push_back(std::move(Plan));
  }
  return File;
}

} // namespace

llvm::Expected<Translation> translate(CompilerInstance &Compiler,
                                      StringRef Source, Devices Target) {
  Translation Result;
  if (isRewritten(Source) || !mayUseApollo(Compiler, Source))
    return Result;

  llvm::Error Problem = llvm::Error::success();
  const auto Plan = [&](CompilerInstance &Nested, CodeGenerator &Generator) {
    Problem = llvm::joinErrors(
        std::move(Problem),
        planFile(Nested, Generator, Target).moveInto(Result.File));
    const SourceManager &Sources = Nested.getSourceManager();
    Result.File.End =
        placeOf(Sources.getComposedLoc(Sources.getMainFileID(), Source.size()),
                Sources);
    Result.Appendix = planAppendix(Result.File, [&](StringRef Name) {
      // Not isMacroDefined: the probe has removed those with its own names.
      return !Name.starts_with("__") && Nested.getPreprocessor()
                                            .getIdentifierInfo(Name)
                                            ->hadMacroDefinition();
    });
  };
  llvm::Error InSource = lower(Compiler, Source.str() + probeAppendix(), Plan);
  if (llvm::Error Any =
          llvm::joinErrors(std::move(InSource), std::move(Problem)))
    return Any;
  return Result;
}

} // namespace apollo
