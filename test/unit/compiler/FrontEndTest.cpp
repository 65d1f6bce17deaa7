// A front end that the compiler does not know, made from the interface alone.
// Like one for a directive, it has to edit each loop into a lambda.
#include "Driver/Transform.h"

#include "clang/CodeGen/CodeGenAction.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "clang/Frontend/TextDiagnosticBuffer.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

#include <gtest/gtest.h>

#include <fstream>

using namespace clang;

namespace apollo {
namespace {

constexpr const char *ToyHeader = R"(
#include <apollo/forall.hpp>
#include <omp.h>
namespace toy {
struct toy_exec {};
}
template <> inline constexpr bool apollo::detail::may_offload<toy::toy_exec> = true;
namespace toy {
template <class Body> void run(int n, Body body) {
  using namespace apollo::detail;
  using ToPlan = Launcher<Loop<toy_exec, int, Body>>;
  if constexpr (ToPlan::has_plan)
    ToPlan::run({0, n}, body);
  else
    for (int i = 0; i < n; ++i)
      body(i);
}
}
)";

constexpr const char *Scale = "void scale(double *x, int n) {\n"
                              "  foreach (i, n) { x[i] *= 2; }\n"
                              "}\n";
constexpr const char *NumberThreads =
    "void number(int *x, int n) {\n"
    "  foreach (i, n) { x[i] = omp_get_thread_num(); }\n"
    "}\n";

class ToyFrontEnd : public FrontEnd {
public:
  ToyFrontEnd(EditedFiles Originals, LoopContract Contract)
      : Originals(std::move(Originals)), Contract(std::move(Contract)) {}

private:
  void scan(const Token &Next, const SourceManager & /*Sources*/) override {
    HasLoops |=
        Next.is(tok::identifier) && Next.getIdentifierInfo()->isStr("foreach");
  }

  Expected<Preparation> prepare(CompilerInstance & /*Compiler*/,
                                StringRef /*Source*/) override {
    Preparation Result;
    Result.MayHaveLoops = HasLoops;
    const llvm::Regex Loop(R"(foreach \(i, n\) (\{[^}]*\}))");
    for (const auto &[Path, Text] : Originals)
      if (Loop.match(Text))
        Result.Edits[Path] = Loop.sub(R"(toy::run(n, [=](int i) \1);)", Text);
    return Result;
  }

  FoundLoops findLoops(const LoweredFile &File,
                       const LoopFilter & /*Filter*/) override {
    FoundLoops Found;
    for (const Kernel &K : File.Kernels)
      if (K.PolicyTag->getName() == "toy_exec")
        Found.Loops.push_back({&K,
                               siteOfLambda(*K.Body->getAsCXXRecordDecl()),
                               {"Toy", "foreach", "", ""},
                               Contract,
                               ""});
    return Found;
  }

  EditedFiles Originals;
  LoopContract Contract;
  bool HasLoops = false;
};

/// Transforms the file and compiles it to IR, as the plugin does.
class TransformAndCompile : public EmitBCAction {
public:
  explicit TransformAndCompile(Request Wanted) : Wanted(std::move(Wanted)) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef File) override {
    std::vector<std::unique_ptr<ASTConsumer>> Both;
    Wanted.Target = devicesOf(Compiler);
    Both.push_back(transformMainFile(Compiler, Wanted));
    Both.push_back(EmitBCAction::CreateASTConsumer(Compiler, File));
    return std::make_unique<MultiplexConsumer>(std::move(Both));
  }

  Request Wanted;
};

class FrontEndTest : public testing::Test {
protected:
  void SetUp() override {
    ASSERT_FALSE(llvm::sys::fs::createUniqueDirectory("apollo", Folder));
    write("toy.h", ToyHeader);
    Contract.Runs = Policy::Tuned;
    Wanted.CreateFrontEnds = [this](const FrontEndOptions &Options) {
      FrontEnds All = createFrontEnds(Options);
      All.push_back(std::make_unique<ToyFrontEnd>(Files, Contract));
      return All;
    };
    Wanted.Done = [this](FilePlan File, std::string Source) {
      Plans = std::move(File.Kernels);
      Rewritten = std::move(Source);
    };
  }

  void TearDown() override {
    EXPECT_FALSE(llvm::sys::fs::remove_directories(Folder));
  }

  std::string pathOf(StringRef Name) const {
    return (Folder + "/" + Name).str();
  }

  void write(StringRef Name, const std::string &Text) {
    std::ofstream(pathOf(Name)) << Text;
    Files[pathOf(Name)] = Text;
  }

  /// Returns the first error, or nothing. `Flags` are for `clang -cc1`.
  std::string compile(StringRef Output, ArrayRef<std::string> Flags = {}) {
    std::vector<std::string> Command{APOLLO_CLANG, "-std=c++17", "-fopenmp",
                                     "-c", "-emit-llvm"};
    Command.insert(Command.end(),
                   {"-I", APOLLO_INCLUDE_DIR, "-include", pathOf("toy.h"),
                    pathOf("main.cpp"), "-o", pathOf(Output)});
    for (const std::string &Flag : Flags)
      Command.insert(Command.end(), {"-Xclang", Flag});
    const auto Manager =
        llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions());
    tooling::ToolInvocation Job(
        Command, std::make_unique<TransformAndCompile>(Wanted), Manager.get());
    TextDiagnosticBuffer Diagnostics;
    Job.setDiagnosticConsumer(&Diagnostics);
    if (Job.run())
      return "";
    return Diagnostics.err_begin() != Diagnostics.err_end()
               ? Diagnostics.err_begin()->second
               : "no diagnostic";
  }

  SmallString<128> Folder;
  EditedFiles Files;
  LoopContract Contract;
  Request Wanted;
  std::vector<KernelPlan> Plans;
  std::string Rewritten;
};

TEST_F(FrontEndTest, PlansAnEditedLoopBesideAForall) {
  write("main.cpp", Scale + std::string(R"(void clear(double *x, int n) {
    apollo::forall<apollo::simd_exec>(0, n, [=](int i) { x[i] = 0; });
  })"));
  ASSERT_EQ(compile("host.bc"), "");
  ASSERT_EQ(Plans.size(), 2U);
  EXPECT_EQ(Plans[0].Spelling.Call, "foreach");
  EXPECT_EQ(Plans[0].Function, "scale");
  EXPECT_EQ(Plans[0].Location.Line, 2U);
  EXPECT_TRUE(Plans[0].Has.Seq && Plans[0].Has.Simd && Plans[0].Has.Omp);
  EXPECT_EQ(Plans[1].Spelling.Call, "forall");
  EXPECT_NE(Rewritten.find("toy::run(n, [=](int i) { x[i] *= 2; });"),
            std::string::npos);
}

TEST_F(FrontEndTest, ThreadGuaranteesLeaveALoopThatCouldTellAsWritten) {
  write("main.cpp", NumberThreads);
  ASSERT_EQ(compile("host.bc"), "");
  ASSERT_EQ(Plans.size(), 1U);
  EXPECT_TRUE(Plans[0].Has.Omp);

  Contract.HasThreadGuarantees = true;
  ASSERT_EQ(compile("host.bc"), "");
  ASSERT_EQ(Plans.size(), 1U);
  EXPECT_EQ(Plans[0].NotTuned, "it needs the threads that Toy would use");
  EXPECT_TRUE(Plans[0].Has.names().empty());
}

TEST_F(FrontEndTest, EveryPassSeesTheEditsToAHeader) {
  write("scale.h", Scale);
  write("main.cpp", "#include \"scale.h\"\n");
  Contract.HasThreadGuarantees = true;
  Wanted.Diagnoses = false;
  ASSERT_EQ(compile("host.bc", {"-fopenmp-targets=" LLVM_HOST_TRIPLE}), "");
  ASSERT_EQ(Plans.size(), 1U);
  EXPECT_EQ(Plans[0].Location.File, pathOf("scale.h"));
  EXPECT_TRUE(Plans[0].Has.Offload);
  EXPECT_EQ(
      compile("device.bc",
              {"-fopenmp-is-target-device", "-aux-triple", LLVM_HOST_TRIPLE,
               "-fopenmp-host-ir-file-path", pathOf("host.bc")}),
      "");
}

TEST_F(FrontEndTest, ARewrittenFileCannotHoldTheEditsToAHeader) {
  write("scale.h", Scale);
  write("main.cpp", "#include \"scale.h\"\n");
  EXPECT_EQ(compile("host.bc"), "a rewritten file cannot hold the edits to '" +
                                    pathOf("scale.h") +
                                    "'; compile it with the plugin");
}

TEST_F(FrontEndTest, AnEditToAMissingFileIsAnError) {
  write("main.cpp", "");
  Files[pathOf("missing.h")] = Scale;
  EXPECT_EQ(compile("host.bc"), "Apollo cannot analyse this file: '" +
                                    pathOf("missing.h") +
                                    "': No such file or directory");
}

} // namespace
} // namespace apollo
