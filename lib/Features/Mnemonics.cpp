#include "Features/Mnemonics.h"

#include "llvm/Support/Regex.h"

#include <initializer_list>
#include <optional>
#include <vector>

using namespace llvm;

namespace apollo {
namespace {

/// The first rule that matches the whole mnemonic wins.
class Rules {
public:
  Rules(std::initializer_list<std::pair<StringRef, StringRef>> Patterns) {
    for (const auto &[Group, Pattern] : Patterns)
      Compiled.emplace_back(Group, Regex(("^(" + Pattern + ")$").str()));
  }

  std::optional<StringRef> match(StringRef Mnemonic) const {
    for (const auto &[Group, Pattern] : Compiled)
      if (Pattern.match(Mnemonic))
        return Group;
    return std::nullopt;
  }

private:
  std::vector<std::pair<StringRef, Regex>> Compiled;
};

} // namespace

StringRef groupOfX86(StringRef Mnemonic) {
  static const Rules X86{{"other", "v?p?movmsk.*|cmpxchg.*|jmp"},
                         {"fma", "vfn?m(add|sub).*"},
                         {"add", "add|v?add[sp][sdh]|v?padd.*"},
                         {"and", "and|v?andp[sd]|v?pand[dq]?"},
                         {"call", "call"},
                         {"cmp", "cmp|v?cmp.*[sp][sdh]|v?pcmp.*"},
                         {"comisd", "v?comis[sdh]"},
                         {"divsd", "v?div[sp][sdh]"},
                         {"inc", "inc"},
                         {"jb", "j.*"},
                         {"lea", "lea"},
                         {"loop", "loop.*"},
                         {"maxsd", "v?max[sp][sdh]"},
                         {"minsd", "v?min[sp][sdh]"},
                         {"mov", "v?p?mov.*"},
                         {"mulpd", "v?mul[sp][sdh]"},
                         {"nop", "nop"},
                         {"pop", "pop"},
                         {"push", "push"},
                         {"pxor", "v?pxor[dq]?"},
                         {"ret", "ret"},
                         {"sar", "sarx?|v?psra.*"},
                         {"shl/sal", "shlx?|sal|v?psll.*"},
                         {"sqrtsd", "v?sqrt[sp][sdh]"},
                         {"sub", "sub|v?sub[sp][sdh]|v?psub.*"},
                         {"test", "test|v?ptest|vtestp[sd]"},
                         {"ucomisd", "v?ucomis[sdh]"},
                         {"unpckhpd", "v?unpckhp[sd]|v?punpckh.*"},
                         {"unpcklpd", "v?unpcklp[sd]|v?punpckl.*"},
                         {"xor", "xor"},
                         {"xorps", "v?xorp[sd]"}};
  return X86.match(Mnemonic).value_or("other");
}

StringRef groupOfOther(StringRef Mnemonic, InstructionTraits Traits) {
  // The spellings of AArch64, POWER and RISC-V.
  static const Rules General{{"fma", "(f|x[sv])n?m(add|sub|l[as]).*"},
                             {"add", "(f|x[sv])?add.*"},
                             {"sub", "(f|x[sv])?sub.*"},
                             {"mulpd", "(f|x[sv])mul.*"},
                             {"divsd", "(f|x[sv])div.*"},
                             {"sqrtsd", "(f|x[sv])sqrt.*"},
                             {"maxsd", "(f|x[sv])max.*"},
                             {"minsd", "(f|x[sv])min.*"},
                             {"cmp", "(f|x[sv])?cm[pn].*"},
                             {"test", "tst"},
                             {"and", "and.*"},
                             {"xor", "eor|xor.*"},
                             {"shl/sal", "lsl|sl[ldw].*"},
                             {"sar", "asr|sra.*"},
                             {"mov", "f?(mov.*|mr|mv.*)"},
                             {"nop", "nop"},
                             // To LLVM, RISC-V has only jumps.
                             {"call", "jalr?"},
                             {"ret", "ret"}};
  if (Traits.IsCall)
    return "call";
  if (Traits.IsReturn)
    return "ret";
  if (Traits.IsConditionalBranch)
    return "jb";
  if (const auto Group = General.match(Mnemonic))
    return *Group;
  if (Traits.IsCompare)
    return "cmp";
  return Traits.MovesData ? "mov" : "other";
}

} // namespace apollo
