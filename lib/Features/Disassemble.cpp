#include "Features/Disassemble.h"

#include "Features/Mnemonics.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInst.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Object/SymbolSize.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;

namespace apollo {
namespace {

class Counter {
public:
  explicit Counter(const TargetMachine &Machine)
      : Machine(Machine), IsX86(Machine.getTargetTriple().isX86()),
        Context(Machine.getTargetTriple(), Machine.getMCAsmInfo(),
                Machine.getMCRegisterInfo(), Machine.getMCSubtargetInfo()),
        Decoder(Machine.getTarget().createMCDisassembler(
            *Machine.getMCSubtargetInfo(), Context)),
        Printer(Machine.getTarget().createMCInstPrinter(
            Machine.getTargetTriple(), /*SyntaxVariant=*/IsX86 ? 1 : 0,
            *Machine.getMCAsmInfo(), *Machine.getMCInstrInfo(),
            *Machine.getMCRegisterInfo())) {}

  bool isUsable() const { return Decoder && Printer; }

  GroupCounts count(ArrayRef<std::uint8_t> Code) {
    GroupCounts Counts;
    while (!Code.empty()) {
      MCInst Instruction;
      std::uint64_t Size = 0;
      const bool IsKnown =
          Decoder->getInstruction(Instruction, Size, Code, 0, nulls()) !=
          MCDisassembler::Fail;
      ++Counts[IsKnown ? groupOf(Instruction) : "other"];
      Code = Code.drop_front(std::clamp<std::uint64_t>(Size, 1, Code.size()));
    }
    return Counts;
  }

private:
  StringRef groupOf(const MCInst &Instruction) {
    std::string Text;
    raw_string_ostream Stream(Text);
    Printer->printInst(&Instruction, 0, "", *Machine.getMCSubtargetInfo(),
                       Stream);
    const StringRef Mnemonic = getToken(Text).first;
    StringRef &Group = Groups[{Instruction.getOpcode(), Mnemonic.str()}];
    if (!Group.empty())
      return Group;

    const MCInstrDesc &Traits =
        Machine.getMCInstrInfo()->get(Instruction.getOpcode());
    return Group = IsX86
                       ? groupOfX86(Mnemonic)
                       : groupOfOther(Mnemonic,
                                      {Traits.isCall(), Traits.isReturn(),
                                       Traits.isCompare(),
                                       Traits.isConditionalBranch(),
                                       Traits.mayLoad() || Traits.mayStore()});
  }

  const TargetMachine &Machine;
  bool IsX86;
  MCContext Context;
  std::unique_ptr<MCDisassembler> Decoder;
  std::unique_ptr<MCInstPrinter> Printer;
  std::map<std::pair<unsigned, std::string>, StringRef> Groups;
};

Expected<ArrayRef<std::uint8_t>> codeOf(const object::SymbolRef &Symbol,
                                        std::uint64_t Size) {
  auto Type = Symbol.getType();
  if (!Type)
    return Type.takeError();
  auto Section = Symbol.getSection();
  if (!Section)
    return Section.takeError();
  if (*Type != object::SymbolRef::ST_Function || Size == 0)
    return ArrayRef<std::uint8_t>();
  auto Address = Symbol.getAddress();
  if (!Address)
    return Address.takeError();
  auto Contents = (*Section)->getContents();
  if (!Contents)
    return Contents.takeError();
  return arrayRefFromStringRef(
      Contents->substr(*Address - (*Section)->getAddress(), Size));
}

} // namespace

Expected<StringMap<GroupCounts>>
countInstructions(MemoryBufferRef Object, const TargetMachine &Machine) {
  Counter Instructions(Machine);
  if (!Instructions.isUsable())
    return createStringError("LLVM has no disassembler for this target");
  auto File = object::ObjectFile::createObjectFile(Object);
  if (!File)
    return File.takeError();

  StringMap<GroupCounts> Result;
  for (const auto &[Symbol, Size] : object::computeSymbolSizes(**File)) {
    auto Code = codeOf(Symbol, Size);
    if (!Code)
      return Code.takeError();
    auto Name = Symbol.getName();
    if (!Name)
      return Name.takeError();
    if (!Code->empty())
      Result[*Name] = Instructions.count(*Code);
  }
  return Result;
}

} // namespace apollo
