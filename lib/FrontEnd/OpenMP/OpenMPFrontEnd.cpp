// Every construct that the source allows gets its edit. The nested compile then
// shows which of them can be tuned, and the others keep only their timers.
#include "FrontEnd/OpenMP/OpenMPFrontEnd.h"

#include "FrontEnd/OpenMP/Launches.h"
#include "Lower/ReducerNotes.h"
#include "Plan/KernelPlan.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Token.h"

using namespace clang;

namespace apollo {
namespace {

/// Each failure may hide others, but each attempt costs a compile.
constexpr unsigned MostFailures = 4;

/// Empty if the file can be edited.
StringRef whyNoEdits(const CompilerInstance &Compiler) {
  if (Compiler.getFrontendOpts().Inputs.front().getKind().isPreprocessed())
    return "the source is preprocessed; compile the original";
  if (Compiler.getCodeGenOpts().CoverageMapping)
    return "a coverage mapping is made of the file as it was written";
  if (Compiler.getLangOpts().PackStruct != 0)
    return "-fpack-struct would change the types of Apollo's runtime";
  return Compiler.getLangOpts().CUDA ? "the file is compiled as CUDA or HIP"
                                     : "";
}

bool callsLibrary(const Inspector &Slice) {
  return llvm::any_of(Slice.Statements,
                      [](StringRef Line) { return Line.contains("std::"); });
}

class OpenMPFrontEnd : public FrontEnd {
public:
  OpenMPFrontEnd(bool IsWanted, ParseRequest Request)
      : IsWanted(IsWanted), Request(std::move(Request)) {}

private:
  std::optional<Library> library() const override {
    return Library{
        "apollo::omp", "Directive", {{"apollo::detail::openmp::Iteration", 0}}};
  }

  void scan(const Token &Next, const SourceManager &Sources) override {
    if (!IsWanted)
      return;
    const IdentifierInfo *Name =
        Next.isAnnotation() ? nullptr : Next.getIdentifierInfo();
    const bool IsDirective =
        std::exchange(FollowsOmp, Name != nullptr && Name->isStr("omp")) &&
        Name != nullptr;
    SourceLocation At = IsDirective
                            ? Sources.getExpansionLoc(Next.getLocation())
                            : SourceLocation();
    if (At.isInvalid() || Sources.isInSystemHeader(At))
      return;
    for (; At.isValid(); At = Sources.getIncludeLoc(Sources.getFileID(At)))
      Request.Paths.insert(Sources.getFilename(At));
  }

  Expected<Preparation> prepare(CompilerInstance &Compiler,
                                StringRef Source) override {
    const LangOptions &Language = Compiler.getLangOpts();
    Preparation Result;
    if (Request.Paths.empty() || Language.OpenMP == 0 || Language.OpenMPSimd)
      return Result;
    std::string Obstacle = whyNoEdits(Compiler).str();
    if (Obstacle.empty())
      Obstacle = llvm::toString(
          parseConstructs(Compiler, Source, Request).moveInto(Parsed));
    if (Obstacle.empty())
      edit(Result);
    else
      giveUp(Obstacle, Result);
    return Result;
  }

  bool retract(const SourceErrors &Errors, Preparation &Own) override {
    if (!Own.MayHaveLoops)
      return false;
    bool HasCause = false;
    for (const auto &[Path, Offset] : Errors.Places) {
      const auto Number = Parsed.Text.constructAt(Path, Offset);
      if (!Number)
        continue;
      HasCause = true;
      Construct &Faulty = Parsed.Constructs[*Number];
      if (Faulty.WhyLeft)
        Faulty.leaveUntouched(*Faulty.WhyLeft);
      else
        Faulty.WhyLeft = {{},
                          "its loop does not compile as a lambda (" +
                              Errors.Message + ")",
                          "write it more plainly"};
    }
    if (HasCause && ++Failures < MostFailures)
      edit(Own);
    else
      giveUp(Errors.Message, Own);
    return true;
  }

  FoundLoops findLoops(const LoweredFile &File,
                       const LoopFilter &Filter) override {
    FoundLoops Found;
    for (auto &[Loop, Number] : findLaunches(Parsed, File, Filter)) {
      Loop.Timer = Parsed.Constructs[Number].Timer;
      if (Loop.Bound != nullptr)
        ConstructOfKey[Loop.Bound->Key] = Number;
      else if (!Loop.Refusals.empty())
        WithoutKernel.insert(Number);
      Found.Loops.push_back(std::move(Loop));
    }
    return Found;
  }

  void markReducers(CodeGenerator &Generator) const override {
    noteHeldReducers(Generator, "OpenMP", isOpenMPTotal);
  }

  void review(MutableArrayRef<KernelPlan> Plans, Preparation &Own) override {
    if (!Own.MayHaveLoops)
      return;
    std::vector<std::vector<KernelPlan *>> ByConstruct(
        Parsed.Constructs.size());
    for (KernelPlan &Plan : Plans)
      if (const auto Found = ConstructOfKey.find(Plan.Key);
          Plan.HasKey && Found != ConstructOfKey.end()) {
        ByConstruct[Found->second].push_back(&Plan);
        NeedsMaths |= Plan.Data.Slice && callsLibrary(*Plan.Data.Slice);
      }
    for (const auto &[Number, Its] : llvm::enumerate(ByConstruct))
      if (!isWorthEditing(Number, Its))
        leave(Parsed.Constructs[Number], Its);
    edit(Own);
  }

  /// A loop by itself can run as written in some instances of a template. A
  /// region cannot, once it has begun.
  bool isWorthEditing(std::size_t Number, ArrayRef<KernelPlan *> Plans) const {
    const auto IsTuned = [](const KernelPlan *Plan) {
      return Plan->NotTuned.empty();
    };
    const auto IsRefused = [](const KernelPlan *Plan) {
      return !Plan->NotTuned.empty() && Plan->NotTuned != NeverRun;
    };
    return llvm::any_of(Plans, IsTuned) &&
           (!Parsed.Constructs[Number].IsRegion ||
            (WithoutKernel.count(Number) == 0 &&
             llvm::none_of(Plans, IsRefused)));
  }

  static void leave(Construct &Whole, ArrayRef<KernelPlan *> Plans) {
    Whole.WhyLeft = {{},
                     "another loop of its region is left as written",
                     "give that one a region of its own"};
    for (KernelPlan *Plan : Plans) {
      Plan->HasKey = false;
      if (!Plan->NotTuned.empty())
        continue;
      Plan->Has = {};
      Plan->NotTuned = LeftToOpenMP;
      Plan->Refusals = {*Whole.WhyLeft};
    }
  }

  void edit(Preparation &Own) {
    Own.MayHaveLoops = !Parsed.Constructs.empty();
    Own.Edits = Parsed.Text.apply(Parsed.Constructs);
    Own.Preamble.clear();
    if (llvm::all_of(Parsed.Constructs,
                     [](const Construct &Each) { return Each.WhyLeft; }))
      return;
    for (const std::string &Macro : Parsed.Macros)
      Own.Preamble += "#undef " + Macro + "\n";
    if (NeedsMaths)
      Own.Preamble += "#include <cmath>\n#include <cstdlib>\n";
    Own.Preamble += "#include <apollo/detail/openmp/launch.hpp>\n";
  }

  /// If the file has an error of its own, Clang reports that instead.
  void giveUp(const std::string &Why, Preparation &Own) {
    Parsed.Constructs.clear();
    edit(Own);
    Own.Warning = "no OpenMP loop of this file is tuned: " + Why;
  }

  bool IsWanted;
  ParseRequest Request;
  bool FollowsOmp = false;
  ParsedFile Parsed;
  unsigned Failures = 0;
  std::map<std::uint64_t, std::size_t> ConstructOfKey;
  std::set<std::size_t> WithoutKernel;
  bool NeedsMaths = false;
};

} // namespace

std::unique_ptr<FrontEnd>
createOpenMPFrontEnd(const FrontEndOptions &Options,
                     ArrayRef<std::unique_ptr<FrontEnd>> Others) {
  ParseRequest Request;
  Request.MayEditHeaders = Options.MayEditHeaders;
  for (const auto &Other : Others)
    if (std::optional<Library> Its = Other->library())
      Request.OtherLibraries.push_back(std::move(*Its));
  return std::make_unique<OpenMPFrontEnd>(Options.TunesOpenMP,
                                          std::move(Request));
}

} // namespace apollo
