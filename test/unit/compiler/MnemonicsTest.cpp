#include "Features/Mnemonics.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <gtest/gtest.h>

using namespace llvm;

namespace apollo {
namespace {

struct Group {
  StringRef Name;
  StringRef Members;
};

constexpr Group X86Groups[]{
    {"add", "add addsd addss addpd addps vaddsd vaddpd paddd vpaddq"},
    {"and", "and andpd vandps pand vpand vpandq"},
    {"call", "call"},
    {"cmp", "cmp cmpltsd cmpneqpd vcmplepd pcmpeqd vpcmpgtq"},
    {"comisd", "comisd comiss vcomisd"},
    {"divsd", "divsd divss divpd vdivsd vdivps"},
    {"inc", "inc"},
    {"jb", "jb jbe ja je jne jl jge"},
    {"lea", "lea"},
    {"loop", "loop loope loopne"},
    {"maxsd", "maxsd maxss maxpd vmaxpd"},
    {"minsd", "minsd minss minpd vminpd"},
    {"mov", "mov movabs movsxd movzx movsd movq movapd vmovupd pmovsxdq"},
    {"mulpd", "mulpd mulsd mulss vmulsd vmulps"},
    {"nop", "nop"},
    {"pop", "pop"},
    {"push", "push"},
    {"pxor", "pxor vpxor vpxord"},
    {"ret", "ret"},
    {"sar", "sar sarx psrad vpsraq"},
    {"shl/sal", "shl sal shlx psllq vpslld"},
    {"sqrtsd", "sqrtsd sqrtss sqrtpd vsqrtpd"},
    {"sub", "sub subsd subpd vsubps psubd vpsubq"},
    {"test", "test ptest vptest vtestpd"},
    {"ucomisd", "ucomisd ucomiss vucomisd"},
    {"unpckhpd", "unpckhpd unpckhps vunpckhpd punpckhqdq"},
    {"unpcklpd", "unpcklpd unpcklps vunpcklpd punpckldq"},
    {"xor", "xor"},
    {"xorps", "xorps xorpd vxorps vxorpd"},
    {"fma", "vfmadd213sd vfmsub132pd vfnmadd231ps vfnmsub213ss vfmaddsub213pd"},
    {"other", "imul idiv shr or cvtsi2sd shufpd"}};

TEST(Mnemonics, AnX86GroupTakesItsScalarPackedAndAvxForms) {
  for (const auto &[Name, Members] : X86Groups)
    for (const StringRef Mnemonic : split(Members, ' '))
      EXPECT_EQ(groupOfX86(Mnemonic).str(), Name.str()) << Mnemonic.str();
}

TEST(Mnemonics, TheListHoldsEachGroupOnce) {
  std::vector<std::string> Expected;
  for (const Group &Each : X86Groups)
    Expected.push_back(Each.Name.str());
  EXPECT_EQ(
      std::vector<std::string>(MnemonicGroups.begin(), MnemonicGroups.end()),
      Expected);
}

TEST(Mnemonics, X86LookalikesAreOther) {
  for (const char *Mnemonic :
       {"popcnt", "leave", "cmpxchg", "xadd", "cmovne", "movmskpd", "vpmovmskb",
        "rsqrtss", "shld", "jmp", ""})
    EXPECT_EQ(groupOfX86(Mnemonic).str(), "other") << Mnemonic;
}

TEST(Mnemonics, GeneralGroupsCoverAArch64PowerAndRiscV) {
  constexpr Group Groups[]{
      {"fma", "fmadd fnmsub fmla xsmaddadp xvnmsubmdp fmadd.d"},
      {"add", "add adds fadd addi xsadddp addiw fadd.d"},
      {"sub", "sub subs fsub subf xvsubdp fsub.s"},
      {"mulpd", "fmul xsmuldp fmul.d"},
      {"divsd", "fdiv xsdivdp fdiv.d"},
      {"sqrtsd", "fsqrt xssqrtdp fsqrt.d"},
      {"maxsd", "fmaxnm xsmaxdp fmax.d"},
      {"minsd", "fminnm xsmindp fmin.d"},
      {"cmp", "cmp cmn fcmp cmpwi xscmpudp"},
      {"test", "tst"},
      {"and", "and ands andi"},
      {"xor", "eor xor xori"},
      {"shl/sal", "lsl sldi slw slli"},
      {"sar", "asr srawi srai"},
      {"mov", "mov movk fmov mr fmr mv fmv.d"},
      {"nop", "nop"},
      {"other", "mul sdiv lsr orr scvtf"}};
  for (const auto &[Name, Members] : Groups) {
    EXPECT_TRUE(is_contained(MnemonicGroups, Name)) << Name.str();
    for (const StringRef Mnemonic : split(Members, ' '))
      EXPECT_EQ(groupOfOther(Mnemonic, {}).str(), Name.str()) << Mnemonic.str();
  }
}

std::string groupWith(StringRef Mnemonic, bool InstructionTraits::*Trait) {
  InstructionTraits Traits;
  Traits.*Trait = true;
  return groupOfOther(Mnemonic, Traits).str();
}

TEST(Mnemonics, TraitsGroupAnyArchitecture) {
  EXPECT_EQ(groupWith("brasl", &InstructionTraits::IsCall), "call");
  EXPECT_EQ(groupWith("blr", &InstructionTraits::IsReturn), "ret");
  EXPECT_EQ(groupWith("cbz", &InstructionTraits::IsConditionalBranch), "jb");
  EXPECT_EQ(groupWith("cgr", &InstructionTraits::IsCompare), "cmp");
  EXPECT_EQ(groupWith("ldr", &InstructionTraits::MovesData), "mov");
}

TEST(Mnemonics, ArithmeticThatSetsFlagsStaysArithmetic) {
  EXPECT_EQ(groupWith("subs", &InstructionTraits::IsCompare), "sub");
}

} // namespace
} // namespace apollo
