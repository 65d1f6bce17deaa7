#include "Driver/Translate.h"

#include "Analyse/Analyse.h"
#include "Analyse/ThreadDependence.h"
#include "Discover/CodeHash.h"
#include "Discover/Identity.h"
#include "Discover/InputNames.h"
#include "Discover/Kernels.h"
#include "Discover/Libraries.h"
#include "Discover/NestedKernels.h"
#include "Discover/Places.h"
#include "Driver/Preparations.h"
#include "Emit/Appendix.h"
#include "Features/MachineCode.h"
#include "Features/Mnemonics.h"
#include "IR/Inline.h"
#include "Lower/Lower.h"
#include "Normalise/Inputs.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace clang;

namespace apollo {
namespace {

/// Frames inside libraries would only hide the line that the user can change.
void keepUserFrames(Refusal &Why, const Libraries &Known) {
  llvm::erase_if(Why.Stack, [&](const Place &Frame) {
    return !Known.isUserCode(
        locationOf(Frame, Known.context().getSourceManager()));
  });
}

/// One line can be refused many times inside a library function.
void keepUserFrames(std::vector<Refusal> &Refusals, const Libraries &Known) {
  std::vector<Refusal> Distinct;
  for (Refusal &Why : Refusals) {
    keepUserFrames(Why, Known);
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

/// What the source tells.
KernelPlan identify(const SourceLoop &Loop, const std::string &Id,
                    const LoweredFile &Lowered) {
  ASTContext &Context = Lowered.Known.context();
  KernelPlan Plan;
  Plan.Contract = Loop.Contract;
  Plan.Spelling = Loop.Spelling;
  Plan.NotTuned = Loop.NotTuned;
  Plan.Refusals = Loop.Refusals;
  keepUserFrames(Plan.Refusals, Lowered.Known);
  Plan.Location = placeOf(Loop.Site.Location, Context.getSourceManager());
  Plan.Function = functionNameOf(Loop.Site.Enclosing);
  Plan.Labels = {{Label::Kind::File, Plan.Location.File},
                 {Label::Kind::Function, Plan.Function}};
  llvm::append_range(Plan.Labels, Loop.MoreLabels);
  Plan.LoopId = Id;
  Plan.Timer =
      Loop.Timer != 0 || Id.empty() ? Loop.Timer : llvm::xxh3_64bits(Id);
  Plan.HasKey = Loop.Bound != nullptr;
  Plan.IsListed = Loop.IsListed;
  if (Loop.Bound == nullptr)
    return Plan;
  const Kernel &K = *Loop.Bound;
  Plan.Key = K.Key;
  Plan.Fingerprint = fingerprintOf(K, Context);
  Plan.IsEnclosed = isEnclosed(K, Lowered.Generator);
  const CXXRecordDecl *Segments = K.Index->getAsCXXRecordDecl();
  Plan.IndexType =
      Segments != nullptr ? Segments->getName().str() : K.Index.getAsString();
  Plan.IsOverRange = Segments == nullptr || Plan.IndexType == "RangeSegment";
  const CXXRecordDecl *Body = K.Body->getAsCXXRecordDecl();
  Plan.IsLambda = Body != nullptr && Body->isLambda();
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
llvm::Function *plainCopyOf(llvm::Function &Iteration) {
  llvm::ValueToValueMapTy Copies;
  llvm::Function *Plain = llvm::CloneFunction(&Iteration, Copies);
  inlineEverything(*Plain);
  for (llvm::Instruction &I : llvm::make_early_inc_range(instructions(Plain)))
    if (isReducerNote(I))
      I.eraseFromParent();
  return Plain;
}

llvm::Function *codeOf(const FunctionDecl *Probe, CodeGenerator &Generator) {
  llvm::Function *Code =
      Probe == nullptr
          ? nullptr
          : Generator.GetModule()->getFunction(Generator.GetMangledName(Probe));
  return Code != nullptr && !Code->isDeclaration() ? Code : nullptr;
}

/// Without a device, no data leaves the host.
bool wantsDescription(const SourceLoop &Loop, Devices Target) {
  return Loop.Contract.FetchesData && Target != Devices::None;
}

void analyseKernel(const SourceLoop &Loop, LoopTraits Traits,
                   const LoweredFile &Lowered, KernelPlan &Plan) {
  const Kernel &K = *Loop.Bound;
  Traits.Contract = Plan.Contract;
  Traits.IndexIsSigned =
      !K.Iteration->getParamDecl(1)->getType()->isUnsignedIntegerType();
  llvm::Function &Copy = *codeOf(K.Copy, Lowered.Generator);
  if (Plan.Contract.CopiesBody)
    Traits.PrivatePointers = findPrivatePointers(Copy);
  llvm::Function &Iteration = *codeOf(K.Iteration, Lowered.Generator);
  inlineEverything(Iteration);
  Plan.Data = analyse(Iteration, Traits);
  // It comes first, as what the analysis found most likely has this cause.
  const std::optional<Refusal> OfCopy =
      Plan.Contract.CopiesBody
          ? findDependenceOfCopy(Copy, Traits.PrivatePointers)
          : std::nullopt;
  if (OfCopy)
    Plan.Data.ThreadDependence = OfCopy;
  Libraries ForLoop = Lowered.Known;
  ForLoop.Members = Loop.Members;
  Plan.Names = nameInputs(Plan.Data.Inputs, K.Body, ForLoop);
  for (auto [In, Name] : llvm::zip(Plan.Data.Inputs, Plan.Names))
    In.ImageAlignment =
        std::max<std::uint64_t>(In.ImageAlignment, Name.ElementAlignment);
  if (Plan.NotTuned.empty())
    chooseVariants(Plan, Traits.Target);
  keepUserFrames(Plan.Refusals, Lowered.Known);
  if (Plan.Data.LaneObstacle)
    keepUserFrames(*Plan.Data.LaneObstacle, Lowered.Known);
  Plan.IsDescribed = !Plan.NotTuned.empty() && !OfCopy &&
                     wantsDescription(Loop, Traits.Target) &&
                     describesAsWritten(Plan);
}

/// Completes the plans of the loops that may be tuned, or want a description.
llvm::Error analyseKernels(ArrayRef<SourceLoop> Loops, const FrontEnds &All,
                           CompilerInstance &Compiler,
                           const LoweredFile &Lowered, FilePlan &File) {
  CodeGenerator &Generator = Lowered.Generator;
  std::vector<std::size_t> Wanted;
  std::vector<llvm::Function *> Bodies;
  for (const auto &[Number, Loop] : llvm::enumerate(Loops)) {
    if (!Loop.NotTuned.empty() && !wantsDescription(Loop, File.Target))
      continue;
    const Kernel &K = *Loop.Bound;
    llvm::Function *Iteration = codeOf(K.Iteration, Generator);
    if (Iteration == nullptr || codeOf(K.Copy, Generator) == nullptr)
      return llvm::createStringError(
          "no code was generated for the kernel at " +
          File.Kernels[Number].Location.str());
    Wanted.push_back(Number);
    Bodies.push_back(plainCopyOf(*Iteration));
  }
  if (Wanted.empty())
    return llvm::Error::success();

  const clang::TargetOptions &Machine = Compiler.getTargetOpts();
  auto Code =
      compileIterations(Bodies, {Machine.CPU, llvm::join(Machine.Features, ","),
                                 Compiler.getCodeGenOpts().RelocationModel});
  if (!Code)
    return Code.takeError();
  File.Hash = Code->Hash ^
              llvm::xxh3_64bits(Compiler.getPreprocessor().getPredefines());

  for (const auto &Each : All)
    Each->markReducers(Generator);
  LoopTraits Traits{};
  Traits.Target = File.Target;
  Traits.IsUnified =
      Compiler.getLangOpts().OpenMPForceUSM ||
      requiresUnifiedMemory(*Compiler.getASTContext().getTranslationUnitDecl());
  for (const auto &[Number, Body] : llvm::zip(Wanted, Code->Bodies)) {
    analyseKernel(Loops[Number], Traits, Lowered, File.Kernels[Number]);
    addFeatures(File.Kernels[Number], Body);
  }
  return llvm::Error::success();
}

bool isVtableOfTemplate(const llvm::GlobalVariable &Global) {
  if (!Global.getName().starts_with("_ZTV"))
    return false;
  const std::string Name = llvm::demangle(Global.getName());
  return StringRef(Name).contains('<') &&
         !StringRef(Name).starts_with("vtable for std::");
}

std::vector<SourceLoop> collectLoops(const FrontEnds &All,
                                     const LoweredFile &Lowered,
                                     const LoopFilter &Filter, FilePlan &File) {
  std::vector<SourceLoop> Loops;
  for (const auto &Each : All) {
    const FoundLoops Found = Each->findLoops(Lowered, Filter);
    llvm::append_range(Loops, Found.Loops);
    llvm::append_range(File.Warnings, Found.Warnings);
    File.StandaloneEnding += Found.StandaloneEnding;
  }
  return inSourceOrder(std::move(Loops),
                       Lowered.Known.context().getSourceManager());
}

llvm::Error planFile(CompilerInstance &Compiler, CodeGenerator &Generator,
                     const FrontEnds &All, const LoopFilter &Filter,
                     FilePlan &File) {
  ASTContext &Context = Compiler.getASTContext();
  const Libraries Known = librariesOf(All, Context);
  const std::vector<Kernel> Kernels = findKernels(Known);
  const LoweredFile Lowered{Known, Generator, Kernels};
  const std::vector<SourceLoop> Loops =
      collectLoops(All, Lowered, Filter, File);
  const std::vector<std::string> Ids = loopIdsOf(Loops, Context);
  for (const auto &[Loop, Id] : llvm::zip(Loops, Ids))
    File.Kernels.push_back(identify(Loop, Id, Lowered));

  if (llvm::Error Problem = analyseKernels(Loops, All, Compiler, Lowered, File))
    return Problem;
  File.HasVirtualTemplates =
      llvm::any_of(Generator.GetModule()->globals(), isVtableOfTemplate);
  CodeHasher Hasher(Context);
  for (auto [Loop, Plan] : llvm::zip(Loops, File.Kernels))
    if (Plan.Has.Offload)
      Plan.CodeHash = Hasher.hash(*Loop.Bound);
  File.StatementHashes = Hasher.statementHashes();
  return llvm::Error::success();
}

llvm::Error lowerAndPlan(CompilerInstance &Compiler, const FrontEnds &All,
                         const LoopFilter &Filter, Preparations &Needs,
                         Translation &Result) {
  const StringRef Source = mainTextOf(Compiler.getSourceManager());
  llvm::Error Problem = llvm::Error::success();
  const auto Plan = [&](CompilerInstance &Nested, CodeGenerator &Generator) {
    Problem =
        llvm::joinErrors(std::move(Problem),
                         planFile(Nested, Generator, All, Filter, Result.File));
    Needs.review(Result.File);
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
  llvm::Error InSource =
      lower(Compiler, Source.str() + probeAppendix(Needs.preamble()),
            observersOf(All, Compile::Nested), Plan);
  return llvm::joinErrors(std::move(InSource), std::move(Problem));
}

} // namespace

llvm::Expected<Translation> translate(CompilerInstance &Compiler,
                                      const FrontEnds &All, Devices Target,
                                      const LoopFilter &Filter) {
  Translation Result;
  if (isRewritten(mainTextOf(Compiler.getSourceManager())))
    return Result;
  Preparations Needs(Compiler, All);
  if (llvm::Error Failure = Needs.prepare())
    return Failure;
  Result.File.Target = Target;

  for (bool IsDue = true;
       std::exchange(IsDue, false) && Needs.mayHaveLoops();) {
    llvm::Error Failure =
        llvm::handleErrors(lowerAndPlan(Compiler, All, Filter, Needs, Result),
                           [&](std::unique_ptr<SourceErrors> Errors) {
                             IsDue = Needs.retract(*Errors);
                             return IsDue ? llvm::Error(llvm::Error::success())
                                          : llvm::Error(std::move(Errors));
                           });
    if (llvm::Error Any =
            llvm::joinErrors(std::move(Failure), Needs.apply(Result.Edits)))
      return Any;
  }
  Needs.addWarnings(Result.File);
  return Result;
}

} // namespace apollo
