#include "Driver/Handover.h"

#include "Emit/Identifiers.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr llvm::StringLiteral Symbol = "apollo.appendix";

} // namespace

std::string embedForDevicePasses(StringRef Appendix) {
  return "#pragma clang diagnostic push\n"
         "#pragma clang diagnostic ignored \"-Weverything\"\n"
         "static const char apollo_appendix_[] __asm__(" +
         quote(Symbol) +
         ") __attribute__((__used__, __nodebug__, "
         "__section__(\"llvm.metadata\"), "
         "__no_sanitize__(\"address\"))) = " +
         quote(Appendix) + ";\n#pragma clang diagnostic pop\n";
}

Expected<std::string> readFromHostPass(StringRef HostIRFile) {
  LLVMContext Context;
  SMDiagnostic Problem;
  const auto Host = getLazyIRFileModule(HostIRFile, Problem, Context,
                                        /*ShouldLazyLoadMetadata=*/true);
  if (!Host)
    return createStringError(HostIRFile + ": " + Problem.getMessage());
  const GlobalVariable *Text = Host->getNamedGlobal(Symbol);
  if (Text == nullptr)
    return "";
  return cast<ConstantDataArray>(Text->getInitializer())->getAsCString().str();
}

} // namespace apollo
