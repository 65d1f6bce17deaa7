#include "Driver/HostResults.h"

#include "Emit/Identifiers.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

#include <iomanip>
#include <sstream>

using namespace llvm;

namespace apollo {
namespace {

constexpr llvm::StringLiteral AppendixSymbol = "apollo.appendix";
constexpr llvm::StringLiteral KernelsSymbol = "apollo.kernels";
constexpr llvm::StringLiteral EditsSymbol = "apollo.edits";

std::string embed(StringRef Name, StringRef Symbol, StringRef Text) {
  return "static const char " + Name.str() + "[] __asm__(" + quote(Symbol) +
         ") __attribute__((__used__, __nodebug__, "
         "__section__(\"llvm.metadata\"), "
         "__no_sanitize__(\"address\"))) = " +
         quote(Text) + ";\n";
}

std::string embedded(const llvm::Module &Host, StringRef Symbol) {
  const GlobalVariable *Text = Host.getNamedGlobal(Symbol);
  return Text == nullptr ? ""
                         : cast<ConstantDataArray>(Text->getInitializer())
                               ->getAsCString()
                               .str();
}

std::string writeKernels(const FilePlan &File, bool ShowsRemarks) {
  std::ostringstream Out;
  Out << ShowsRemarks << ' ' << File.StatementHashes.size();
  for (const std::uint64_t Hash : File.StatementHashes)
    Out << ' ' << Hash;
  for (const KernelPlan &Plan : File.Kernels) {
    if (!Plan.Has.Offload)
      continue;
    Out << ' ' << Plan.Key << ' ' << Plan.CodeHash << ' '
        << deviceIdOf(Plan, File) << ' ' << static_cast<int>(Plan.Contract.Runs)
        << ' ' << std::quoted(Plan.Location.File) << ' ' << Plan.Location.Line
        << ' ' << Plan.Location.Column << ' ' << std::quoted(Plan.Spelling.Call)
        << ' ' << std::quoted(Plan.Spelling.Policy);
  }
  return Out.str();
}

void readKernels(const std::string &Text, HostResults &Result) {
  std::istringstream In(Text);
  std::size_t Count = 0;
  In >> Result.ShowsRemarks >> Count;
  Result.Statements.resize(Count);
  for (std::uint64_t &Hash : Result.Statements)
    In >> Hash;
  OffloadedKernel K{};
  for (int Runs = 0; In >> K.Key >> K.CodeHash >> K.DeviceId >> Runs >>
                     std::quoted(K.Location.File) >> K.Location.Line >>
                     K.Location.Column >> std::quoted(K.Spelling.Call) >>
                     std::quoted(K.Spelling.Policy);) {
    K.Runs = static_cast<Policy>(Runs);
    Result.Kernels.push_back(K);
  }
}

std::string embedEdits(const EditedFiles &Edits) {
  std::ostringstream Out;
  for (const auto &[Path, Text] : Edits)
    Out << std::quoted(Path) << std::quoted(Text);
  return Edits.empty() ? "" : embed("apollo_edits_", EditsSymbol, Out.str());
}

EditedFiles readEdits(const std::string &Embedded) {
  std::istringstream In(Embedded);
  EditedFiles Edits;
  for (std::string Path; In >> std::quoted(Path);)
    In >> std::quoted(Edits[Path]);
  return Edits;
}

} // namespace

std::string embedForDevicePasses(const Translation &Host, bool ShowsRemarks) {
  return "#if __INCLUDE_LEVEL__ == 0\n#pragma clang diagnostic push\n"
         "#pragma clang diagnostic ignored \"-Weverything\"\n" +
         embed("apollo_appendix_", AppendixSymbol, Host.Appendix) +
         embed("apollo_kernels_", KernelsSymbol,
               writeKernels(Host.File, ShowsRemarks)) +
         embedEdits(Host.Edits) + "#pragma clang diagnostic pop\n#endif\n";
}

Expected<HostResults> readFromHostPass(StringRef HostIRFile) {
  LLVMContext Context;
  SMDiagnostic Problem;
  const auto Host = getLazyIRFileModule(HostIRFile, Problem, Context,
                                        /*ShouldLazyLoadMetadata=*/true);
  if (!Host)
    return createStringError(HostIRFile + ": " + Problem.getMessage());
  HostResults Result;
  Result.Appendix = embedded(*Host, AppendixSymbol);
  Result.Edits = readEdits(embedded(*Host, EditsSymbol));
  readKernels(embedded(*Host, KernelsSymbol), Result);
  return Result;
}

} // namespace apollo
