// apollo-rewrite: the plugin's transformation, printed instead of compiled.
#include "Driver/Diagnose.h"
#include "Driver/Transform.h"
#include "Emit/Report.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/CommonOptionsParser.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace clang;
using namespace clang::tooling;
namespace cl = llvm::cl;

namespace apollo {
namespace {

enum class Listing : std::uint8_t { Off, Text, Json };

cl::OptionCategory Category("apollo-rewrite options");
cl::opt<Listing> Kernels(
    "kernels", cl::cat(Category), cl::ValueOptional,
    cl::desc("List each kernel's variants, maps, features and refusals"),
    cl::values(clEnumValN(Listing::Text, "", ""),
               clEnumValN(Listing::Text, "text", "for people"),
               clEnumValN(Listing::Json, "json", "for tools")));

constexpr const char *Overview =
    "Prints a source file with Apollo's kernels and dispatch stubs appended.\n"
    "Compiler flags follow '--', or come from a compile database with -p.\n";

/// Only the host's view of a file is needed, so no device toolchain is either.
/// Plans are made for a GPU unless the flags name only the host device.
CommandLineArguments withoutOffloading(const CommandLineArguments &Arguments,
                                       Devices &Target) {
  bool HasHost = false;
  bool HasGpu = false;
  CommandLineArguments Kept;
  for (const std::string &Argument : Arguments) {
    StringRef Flag = Argument;
    if (Flag.consume_front("--apollo-offload=") ||
        Flag.consume_front("-fopenmp-targets=") ||
        Flag.consume_front("--offload-arch=")) {
      HasHost |= Flag.contains("host") || Flag.contains("x86_64");
      for (const char *Gpu : {"sm_", "gfx", "native", "nvptx", "amdgcn"})
        HasGpu |= Flag.contains(Gpu);
    } else if (!Flag.starts_with("--apollo-") &&
               !Flag.starts_with("-fplugin-arg-apollo-") &&
               !(Flag.starts_with("-fplugin=") && Flag.ends_with("apollo"))) {
      Kept.push_back(Argument);
    }
  }
  Target = HasHost && !HasGpu ? Devices::HostOnly : Devices::Gpu;
  return Kept;
}

/// As the plugin would get them, in either spelling.
std::vector<std::string> optionsIn(const CommandLineArguments &Arguments) {
  std::vector<std::string> Found;
  for (StringRef Flag : Arguments)
    if (!Flag.starts_with("--apollo-offload=") &&
        (Flag.consume_front("--apollo-") ||
         Flag.consume_front("-fplugin-arg-apollo-")))
      Found.push_back(Flag.str());
  return Found;
}

/// What apollo-c++ would add.
CommandLineArguments defaultArguments(const char *Program) {
  SmallString<128> Include(
      llvm::sys::fs::getMainExecutable(Program, &Category));
  llvm::sys::path::append(Include, "..", "..", "include");
  llvm::sys::path::remove_dots(Include, /*remove_dot_dot=*/true);
  // Ahead of the C++ library's headers, it would break their #include_next.
  const bool IsStandard = llvm::sys::fs::equivalent(Include, "/usr/include");
  return {"-fopenmp", IsStandard ? "-idirafter" : "-isystem",
          Include.str().str(), "-Qunused-arguments",
          std::string("-resource-dir=") + APOLLO_RESOURCE_DIR};
}

class RewriteActions : public FrontendActionFactory {
public:
  Request Wanted;
  std::vector<std::string> Given;

  std::unique_ptr<FrontendAction> create() override {
    return std::make_unique<Action>(Wanted, Given);
  }

private:
  class Action : public ASTFrontendAction {
  public:
    Action(Request Wanted, std::vector<std::string> Given)
        : Wanted(std::move(Wanted)), Given(std::move(Given)) {}

    std::unique_ptr<ASTConsumer>
    CreateASTConsumer(CompilerInstance &Compiler, StringRef /*File*/) override {
      for (const std::string &Option : Given) {
        if (llvm::Error Problem = parseOption(Option, Wanted.User)) {
          reportError(Compiler.getDiagnostics(),
                      llvm::toString(std::move(Problem)));
          return nullptr;
        }
      }
      // That file is the build's.
      Wanted.User.SaveTo.reset();
      return transformMainFile(Compiler, Wanted);
    }

  private:
    Request Wanted;
    std::vector<std::string> Given;
  };
};

int fail(const Twine &Message) {
  llvm::WithColor::error(llvm::errs(), "apollo-rewrite") << Message << "\n";
  return 1;
}

int run(CommonOptionsParser &Parser, const char *Program) {
  const std::vector<std::string> &Files = Parser.getSourcePathList();
  if (Kernels == Listing::Off && Files.size() != 1)
    return fail("give one file to rewrite, or --kernels to list several");
  for (const std::string &File : Files)
    if (!llvm::sys::fs::is_regular_file(File))
      return fail("no such file: '" + File + "'");

  std::vector<KernelPlan> Found;
  std::optional<std::string> Rewritten;
  RewriteActions Actions;
  Actions.Wanted.Diagnoses = Kernels == Listing::Off;
  Actions.Wanted.Done = [&](FilePlan File, std::string Source) {
    llvm::move(File.Kernels, std::back_inserter(Found));
    // A database may hold several commands for one file.
    if (!Rewritten)
      Rewritten = std::move(Source);
  };

  ClangTool Tool(Parser.getCompilations(), Files);
  Tool.appendArgumentsAdjuster(
      [&](const CommandLineArguments &Arguments, StringRef) {
        Actions.Given = optionsIn(Arguments);
        return withoutOffloading(Arguments, Actions.Wanted.Target);
      });
  Tool.appendArgumentsAdjuster(getInsertArgumentAdjuster(
      defaultArguments(Program), ArgumentInsertPosition::END));
  if (Tool.run(&Actions) != 0)
    return 1;

  if (Kernels == Listing::Json)
    printKernelsAsJson(Found, llvm::outs());
  else if (Kernels == Listing::Text)
    printKernels(Found, llvm::outs());
  else
    llvm::outs() << Rewritten.value_or("");
  return 0;
}

} // namespace
} // namespace apollo

int main(int Count, const char **Arguments) {
  const llvm::InitLLVM Session(Count, Arguments);
  auto Parser = CommonOptionsParser::create(Count, Arguments, apollo::Category,
                                            cl::OneOrMore, apollo::Overview);
  if (!Parser) {
    llvm::errs() << llvm::toString(Parser.takeError());
    return 1;
  }
  return apollo::run(*Parser, Arguments[0]);
}
