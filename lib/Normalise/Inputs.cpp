#include "Normalise/Inputs.h"

#include "IR/Marks.h"

#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace apollo {
namespace {

constexpr StringLiteral InputPrefix = "apollo.input.";
constexpr StringLiteral ReadMarker = "apollo.copy.read";
constexpr StringLiteral WriteMarker = "apollo.copy.write";
constexpr StringLiteral VolatileMark = "apollo.volatile";
constexpr StringLiteral Nowhere = "apollo.nowhere";
constexpr unsigned PointerSize = 8;

StringRef calleeName(const Value *V) {
  const auto *Call = dyn_cast<CallBase>(V);
  const Function *Callee =
      Call != nullptr ? Call->getCalledFunction() : nullptr;
  return Callee != nullptr ? Callee->getName() : "";
}

Function *declare(Module &M, const Twine &Name, FunctionType *Type,
                  MemoryEffects Effects) {
  auto *F = cast<Function>(M.getOrInsertFunction(Name.str(), Type).getCallee());
  F->setMemoryEffects(Effects);
  F->setDoesNotThrow();
  F->setWillReturn();
  return F;
}

Input::Type classify(const Type *Loaded) {
  if (Loaded->isPointerTy())
    return Input::Type::Pointer;
  return Loaded->isFloatTy() || Loaded->isDoubleTy() ? Input::Type::Float
                                                     : Input::Type::Integer;
}

} // namespace

InputTable::InputTable(Function &F, const std::set<InputPath> &Excluded,
                       bool IsUnified)
    : Inputs(1), F(F), Excluded(Excluded), IsUnified(IsUnified),
      Values{F.getArg(0)} {
  Inputs[Input::Closure].Size = PointerSize;
}

std::optional<unsigned> InputTable::find(const Value *V) {
  if (V == F.getArg(0))
    return Input::Closure;
  if (calleeName(V).starts_with(InputPrefix))
    return cast<ConstantInt>(cast<CallBase>(V)->getArgOperand(0))
        ->getZExtValue();

  const auto *Global = dyn_cast<GlobalVariable>(V);
  if (Global == nullptr || isDeviceConstant(*Global) ||
      !Global->hasAttribute(NameMark))
    return std::nullopt;
  const StringRef Name = Global->getAttribute(NameMark).getValueAsString();
  for (const auto &[Number, Known] : enumerate(Inputs))
    if (Known.Global == Name)
      return Number;
  Input &New = Inputs.emplace_back();
  New.Size = PointerSize;
  New.Global = Name;
  New.IsDeclaredForDevice = Global->hasAttribute(DeclareTargetMark);
  Values.emplace_back(nullptr);
  return Inputs.size() - 1;
}

std::optional<InputTable::Location>
InputTable::locate(Value *Pointer, Type *Loaded, std::int64_t Further) {
  const DataLayout &Layout = F.getDataLayout();
  if (!Loaded->isSingleValueType() || Loaded->isScalableTy())
    return std::nullopt;
  const std::uint64_t Size = Layout.getTypeStoreSize(Loaded);
  if (Size > PointerSize || !isPowerOf2_64(Size))
    return std::nullopt;

  std::int64_t Offset = 0;
  const auto Parent =
      find(GetPointerBaseWithConstantOffset(Pointer, Offset, Layout));
  if (!Parent)
    return std::nullopt;
  const Location Place{*Parent, Offset + Further};
  return isExcluded(Place, Size) ? std::nullopt : std::optional(Place);
}

bool InputTable::isExcluded(Location Place, std::uint64_t Size) const {
  InputPath Path = pathOf(Place.Parent);
  Path.second.push_back(Place.Offset);
  Path.second.push_back(static_cast<std::int64_t>(Size));
  return Excluded.count(Path) != 0;
}

Value *InputTable::load(Location From, Type *Loaded, Align Alignment,
                        bool Always) {
  const auto [Entry, IsNew] =
      Loads.try_emplace({From.Parent, From.Offset, Loaded}, Inputs.size());
  const unsigned Number = Entry->second;
  if (IsNew) {
    Input &New = Inputs.emplace_back();
    New.Parent = From.Parent;
    New.Offset = From.Offset;
    New.Size = F.getDataLayout().getTypeStoreSize(Loaded);
    New.Held = classify(Loaded);
    Values.emplace_back(nullptr);
  }
  Inputs[Number].IsAlwaysLoaded |= Always;
  std::uint64_t &Needed = Inputs[From.Parent].ObjectAlignment;
  Needed = std::max(Needed, Alignment.value());

  if (Values[Number] == nullptr) {
    std::string TypeName;
    raw_string_ostream(TypeName) << *Loaded;
    IRBuilder<> Builder(&F.getEntryBlock(), F.getEntryBlock().begin());
    Function *Marker =
        declare(*F.getParent(), InputPrefix + TypeName,
                FunctionType::get(Loaded, Builder.getInt32Ty(), false),
                MemoryEffects::none());
    Values[Number] = Builder.CreateCall(Marker, Builder.getInt32(Number));
  }
  return Values[Number];
}

bool InputTable::overlapsNarrowerInput(unsigned Number) const {
  const Input &Whole = Inputs[Number];
  return any_of(Inputs, [&](const Input &In) {
    return In.Parent == Whole.Parent && In.Offset == Whole.Offset &&
           In.Size < Whole.Size;
  });
}

SmallVector<Value *> InputTable::replaceByHalves(unsigned Number, Type *Half) {
  const Input Whole = Inputs[Number];
  const unsigned Size = Whole.Size / 2;
  const Location Low{Whole.Parent.value_or(Input::Closure), Whole.Offset};
  const Location High{Low.Parent, Low.Offset + Size};
  if (isExcluded(Low, Size) || isExcluded(High, Size))
    return {};
  SmallVector<Value *> Halves{load(Low, Half, Align(), Whole.IsAlwaysLoaded),
                              load(High, Half, Align(), Whole.IsAlwaysLoaded)};
  remove(Number);
  return Halves;
}

void InputTable::remove(unsigned Number) {
  const auto Renumbered = [&](unsigned Old) {
    return Old > Number ? Old - 1 : Old;
  };
  for (Instruction &I : instructions(F))
    if (calleeName(&I).starts_with(InputPrefix))
      I.setOperand(0, ConstantInt::get(I.getOperand(0)->getType(),
                                       Renumbered(find(&I).value_or(0))));
  for (const auto &[Key, Old] : std::exchange(Loads, {}))
    if (const auto &[Parent, Offset, Loaded] = Key; Old != Number)
      Loads[{Renumbered(Parent), Offset, Loaded}] = Renumbered(Old);
  Inputs.erase(Inputs.begin() + Number);
  Values.erase(Values.begin() + Number);
  for (Input &In : Inputs)
    if (In.Parent)
      In.Parent = Renumbered(*In.Parent);
}

unsigned InputTable::pointersIn(unsigned Array) {
  for (const auto &[Number, Known] : enumerate(Inputs))
    if (Known.IsIndirect && Known.Parent == Array)
      return Number;
  Input &New = Inputs.emplace_back();
  New.Parent = Array;
  New.IsIndirect = true;
  Values.emplace_back(nullptr);
  return Inputs.size() - 1;
}

const DataLayout &InputTable::layout() const { return F.getDataLayout(); }

bool InputTable::isUsed(unsigned Number) const {
  return Values[Number] != nullptr && !Values[Number]->use_empty();
}

InputPath InputTable::pathOf(unsigned Number) const {
  const Input &Last = Inputs[Number];
  if (!Last.Parent)
    return {Last.Global, {}};
  InputPath Path = pathOf(*Last.Parent);
  Path.second.push_back(Last.Offset);
  Path.second.push_back(Last.Size);
  return Path;
}

bool InputTable::isDeviceConstant(const GlobalVariable &Global) {
  if (!Global.isConstant() || !Global.hasDefinitiveInitializer() ||
      Global.getInitializer()->needsRelocation())
    return false;
  const std::string Symbol = Global.getName().str();
  if (Global.hasPrivateLinkage() || Global.hasAttribute(OnDeviceMark) ||
      F.hasFnAttribute(DefinesMark + Symbol) || Constants.count(Symbol) != 0)
    return true;
  // With unified memory, Clang defines no variable for the device.
  if (!Global.hasAttribute(UndefinedMark) || IsUnified)
    return false;

  const Constant *Bytes = ReadByteArrayFromGlobal(&Global, 0);
  if (Bytes == nullptr) // It is over 64 KiB, or holds a long double.
    return false;
  CopiedConstant &Copy = Constants[Symbol];
  Copy.Alignment = layout().getPreferredAlign(&Global).value();
  for (unsigned I = 0; const Constant *Byte = Bytes->getAggregateElement(I);
       ++I)
    Copy.Bytes.push_back(cast<ConstantInt>(Byte)->getZExtValue());
  return true;
}

bool isPrivate(const Value *Pointer) {
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, nullptr, /*MaxLookup=*/0);
  return all_of(Objects, [](const Value *Object) {
    const auto *Global = dyn_cast<GlobalVariable>(Object);
    return isa<AllocaInst>(Object) ||
           (Global != nullptr && Global->isConstant());
  });
}

GlobalVariable *nowhere(Function &F) {
  Type *Byte = Type::getInt8Ty(F.getContext());
  auto *Global =
      cast<GlobalVariable>(F.getParent()->getOrInsertGlobal(Nowhere, Byte));
  Global->setConstant(true);
  Global->setLinkage(GlobalValue::PrivateLinkage);
  Global->setInitializer(Constant::getNullValue(Byte));
  return Global;
}

bool isNowhere(const GlobalVariable &Global) {
  return Global.getName() == Nowhere;
}

bool updateVolatileMark(Instruction &Access) {
  const bool IsShared = !isPrivate(getLoadStorePointerOperand(&Access));
  if (Access.isVolatile() == IsShared)
    return false;
  if (auto *Load = dyn_cast<LoadInst>(&Access))
    Load->setVolatile(IsShared);
  else
    cast<StoreInst>(Access).setVolatile(IsShared);
  Access.setMetadata(VolatileMark, MDNode::get(Access.getContext(), {}));
  return true;
}

bool isMarkedVolatile(const Instruction &Access) {
  return Access.hasMetadata(VolatileMark);
}

void addCopyMarker(Instruction &Before, Use Kind, Value *Pointer, Value *Size) {
  IRBuilder<> Builder(&Before);
  Type *Wide = Builder.getInt64Ty();
  Function *Marker = declare(
      *Before.getModule(), Kind == Use::Read ? ReadMarker : WriteMarker,
      FunctionType::get(Builder.getVoidTy(), {Builder.getPtrTy(), Wide}, false),
      MemoryEffects::inaccessibleMemOnly());
  Builder.CreateCall(Marker, {Pointer, Builder.CreateZExt(Size, Wide)});
}

std::optional<Use> copyMarkerKind(const Instruction &I) {
  const StringRef Name = calleeName(&I);
  if (Name != ReadMarker && Name != WriteMarker)
    return std::nullopt;
  return Name == ReadMarker ? Use::Read : Use::Write;
}

bool isReducerNote(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call != nullptr && Call->hasFnAttr(ReducerMark);
}

bool isHeldReducerNote(const Instruction &I) {
  if (!isReducerNote(I))
    return false;
  const StringRef Meaning =
      cast<CallBase>(I).getFnAttr(ReducerMark).getValueAsString();
  return Meaning == HeldContribution || Meaning == HeldConstruction;
}

bool isMarker(const CallBase &Call) {
  return copyMarkerKind(Call) || isReducerNote(Call) ||
         calleeName(&Call).starts_with(InputPrefix);
}

bool isHint(const IntrinsicInst &Call) {
  return Call.getType()->isVoidTy() &&
         (Call.isAssumeLikeIntrinsic() ||
          Call.getIntrinsicID() == Intrinsic::prefetch);
}

} // namespace apollo
