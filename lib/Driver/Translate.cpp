#include "Driver/Translate.h"

#include "Analyse/Analyse.h"
#include "Analyse/Inputs.h"
#include "Analyse/Threads.h"
#include "Discover/Bounds.h"
#include "Discover/CodeHash.h"
#include "Discover/Enclosure.h"
#include "Discover/Identity.h"
#include "Discover/InputNames.h"
#include "Discover/Kernels.h"
#include "Discover/Libraries.h"
#include "Discover/Places.h"
#include "Emit/Appendix.h"
#include "Features/MachineCode.h"
#include "Features/Mnemonics.h"
#include "Lower/Inline.h"
#include "Lower/Lower.h"
#include "Raja/Loops.h"
#include "Raja/Preamble.h"
#include "Raja/ReducerNotes.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclOpenMP.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"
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

/// What the source tells.
KernelPlan identify(const Kernel &K, ASTContext &Context) {
  KernelPlan Plan;
  Plan.Key = K.Key;
  Plan.Fingerprint = fingerprintOf(K, Context);
  Plan.Runs = K.Runs;
  Plan.Location = placeOf(K.Location, Context.getSourceManager());
  Plan.Function = functionNameOf(K.Enclosing);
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

void analyseKernel(const Kernel &K, LoopTraits Traits, CodeGenerator &Generator,
                   KernelPlan &Plan) {
  ASTContext &Context = K.Iteration->getASTContext();
  Traits.IndexIsSigned =
      !K.Iteration->getParamDecl(1)->getType()->isUnsignedIntegerType();
  Traits.IsIndependent = K.Runs != Policy::Serial;
  Traits.PromisesOrder = K.PromisesOrder;
  Traits.HasOneIteration = hasOneIteration(K, Generator);
  llvm::Function &Copy = *codeOf(K.Copy, Generator);
  if (Plan.Raja) {
    Traits.IsCopied = true;
    Traits.OwnPointers = findOwnPointers(Copy);
    Traits.Reducers = Plan.Raja->Reducers;
  }
  llvm::Function &Iteration = *codeOf(K.Iteration, Generator);
  inlineEverything(Iteration);
  Plan.Data = analyse(Iteration, Traits);
  // What the analysis then says of the body is most likely an echo.
  if (auto Why = Plan.Raja ? findDependenceOfCopy(Copy, Traits.OwnPointers)
                           : std::nullopt)
    Plan.Data.NeedsItsThreads = std::move(Why);
  Plan.Names = nameInputs(Plan.Data.Inputs, K.Body, Context);
  for (auto [In, Name] : llvm::zip(Plan.Data.Inputs, Plan.Names))
    In.ImageAlignment =
        std::max<std::uint64_t>(In.ImageAlignment, Name.ElementAlignment);
  chooseVariants(Plan, Traits.Target);
  keepUserFrames(Plan.Refusals, Context);
}

/// Completes each plan but those that are not tuned.
llvm::Error analyseKernels(const std::vector<Kernel> &Kernels,
                           CompilerInstance &Compiler, CodeGenerator &Generator,
                           FilePlan &File) {
  std::vector<std::size_t> Wanted;
  std::vector<llvm::Function *> Bodies;
  for (const auto &[Number, K] : llvm::enumerate(Kernels)) {
    if (!File.Kernels[Number].NotTuned.empty())
      continue;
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

  noteRajaReducers(Generator);
  LoopTraits Traits{};
  Traits.Target = File.Target;
  Traits.IsUnified =
      Compiler.getLangOpts().OpenMPForceUSM ||
      requiresUnifiedMemory(*Compiler.getASTContext().getTranslationUnitDecl());
  for (const auto &[Number, Body] : llvm::zip(Wanted, Code->Bodies)) {
    analyseKernel(Kernels[Number], Traits, Generator, File.Kernels[Number]);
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

using PlacedPlan = std::pair<SourceLocation, KernelPlan>;

std::vector<KernelPlan> inSourceOrder(std::vector<PlacedPlan> Plans,
                                      const SourceManager &Sources) {
  auto Order = llvm::to_vector(llvm::seq(Plans.size()));
  llvm::sort(Order, [&](std::size_t A, std::size_t B) {
    return Plans[A].first == Plans[B].first
               ? A < B
               : Sources.isBeforeInTranslationUnit(Plans[A].first,
                                                   Plans[B].first);
  });
  std::vector<KernelPlan> Sorted;
  for (const std::size_t Number : Order)
    Sorted.push_back(std::move(Plans[Number].second));
  return Sorted;
}

llvm::Error planFile(CompilerInstance &Compiler, CodeGenerator &Generator,
                     const LoopFilter &Filter, FilePlan &File) {
  ASTContext &Context = Compiler.getASTContext();
  std::vector<Kernel> Kernels = findKernels(Context);
  RajaLoops Raja(Context, Filter);
  for (Kernel &K : Kernels)
    Raja.locate(K);

  const std::vector<bool> Enclosed = findEnclosed(Kernels, Generator);
  const std::vector<std::string> Ids = loopIdsOf(Kernels, Context);
  for (const auto &[Number, K] : llvm::enumerate(Kernels)) {
    KernelPlan &Plan = File.Kernels.emplace_back(identify(K, Context));
    Plan.IsEnclosed = Enclosed[Number];
    Plan.LoopId = Ids[Number];
    if (K.IsRaja)
      Raja.describe(K, Plan);
  }
  if (llvm::Error Problem = analyseKernels(Kernels, Compiler, Generator, File))
    return Problem;
  File.HasVirtualTemplates =
      llvm::any_of(Generator.GetModule()->globals(), isVtableOfTemplate);
  CodeHasher Hasher(Context);
  for (auto [K, Plan] : llvm::zip(Kernels, File.Kernels))
    if (Plan.Has.Offload)
      Plan.CodeHash = Hasher.hash(K);
  File.StatementHashes = Hasher.statementHashes();

  std::vector<PlacedPlan> All = Raja.others(Kernels);
  for (auto [K, Plan] : llvm::zip(Kernels, File.Kernels))
    All.emplace_back(K.Location, std::move(Plan));
  File.Kernels = inSourceOrder(std::move(All), Context.getSourceManager());
  llvm::append_range(File.Warnings, Raja.Warnings);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<Translation> translate(CompilerInstance &Compiler,
                                      StringRef Source, Devices Target,
                                      const LoopFilter &Filter) {
  Translation Result;
  if (isRewritten(Source))
    return Result;
  const Libraries Used = findLibraries(Compiler, Source);
  RajaPreamble Raja;
  if (Used.Raja)
    if (llvm::Error Failure = prepareForRaja(Compiler, Source).moveInto(Raja))
      return Failure;
  if (!Raja.Warning.empty())
    Result.File.Warnings.push_back({{}, Raja.Warning});
  if (!Used.Apollo && !Raja.IsNeeded)
    return Result;
  Result.File.Target = Target;
  Result.File.Preamble = Raja.Text;

  llvm::Error Problem = llvm::Error::success();
  const auto Plan = [&](CompilerInstance &Nested, CodeGenerator &Generator) {
    Problem = llvm::joinErrors(
        std::move(Problem), planFile(Nested, Generator, Filter, Result.File));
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
      lower(Compiler, Source.str() + probeAppendix(Raja.Text), Plan);
  if (llvm::Error Any =
          llvm::joinErrors(std::move(InSource), std::move(Problem)))
    return Any;
  return Result;
}

} // namespace apollo
