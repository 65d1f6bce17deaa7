#include "Access/Regions.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace apollo {
namespace {

// An image lives on each device thread's stack until the optimiser removes it.
constexpr std::int64_t LargestPlainObject = 256;
constexpr std::int64_t LargestObjectWithPointers = 8192;

bool overlaps(const Access &Site, const Input &In) {
  const auto Offset = Site.Offset->constant();
  const auto Size = Site.Size->constant();
  return Site.Array == In.Parent && !In.IsIndirect && Offset && Size &&
         *Offset < In.Offset + In.Size && In.Offset < *Offset + *Size;
}

void extendObject(Input &Region, std::optional<std::int64_t> Offset,
                  std::optional<std::int64_t> Size) {
  if (Region.Leads == Input::Target::Total)
    return;
  if (!Offset || !Size || *Offset < 0)
    Region.Leads = Input::Target::Array;
  else
    Region.ObjectSize =
        std::max<std::uint64_t>(Region.ObjectSize, *Offset + *Size);
  if (Region.Leads == Input::Target::Nothing)
    Region.Leads = Input::Target::Object;
}

void checkClosureSite(const Site &S, const InputTable &Table,
                      RefusalCollector &Out) {
  if (S.Kind != Use::Read)
    return Out.refuse(S.At, "it changes a member of its own body",
                      "use a local variable, or store through a captured "
                      "pointer");
  const bool CopiesPointer = !S.At->getType()->isPointerTy() &&
                             any_of(Table.Inputs, [&](const Input &In) {
                               return In.isFollowed() && overlaps(S, In);
                             });
  // Escapes.cpp sees what becomes of a local copy.
  const auto *Copy = dyn_cast<MemTransferInst>(S.At);
  if (CopiesPointer && !S.IsWholeCopy &&
      (Copy == nullptr || !isPrivate(Copy->getRawDest())))
    Out.refuse(S.At, "it copies captured pointers as bytes",
               "use the captures where they are");
}

/// An object gets the size that its members need, or becomes an array.
void sizeParents(std::vector<Input> &Inputs) {
  std::vector<bool> HoldsPointers(Inputs.size());
  for (std::size_t Number = Inputs.size() - 1; Number > 0; --Number) {
    Input &In = Inputs[Number];
    const auto Limit =
        HoldsPointers[Number] ? LargestObjectWithPointers : LargestPlainObject;
    if (In.ObjectSize > static_cast<std::uint64_t>(Limit) || !In.Parent)
      In.Leads = Input::Target::Array;
    if (!In.Parent || In.IsIndirect)
      continue;
    extendObject(Inputs[*In.Parent], In.Offset, In.Size);
    if (In.isFollowed())
      HoldsPointers[*In.Parent] = true;
  }
}

/// All threads share an array, so it cannot point to a private image.
void shareChildren(std::vector<Input> &Inputs) {
  const bool IndexesClosure = any_of(Inputs, [](const Input &In) {
    return In.IsIndirect && In.Parent == Input::Closure;
  });
  for (unsigned Number = 1; Number < Inputs.size(); ++Number) {
    Input &In = Inputs[Number];
    if (In.Leads != Input::Target::Object || !In.Parent)
      continue;
    if (In.Parent == Input::Closure
            ? IndexesClosure && !leadsToTotal(Number, Inputs)
            : Inputs[*In.Parent].Leads == Input::Target::Array)
      In.Leads = Input::Target::Array;
  }
}

bool moveTogether(const Relation &Pair, std::vector<Input> &Inputs) {
  if (none_of(Pair.Arrays,
              [&](unsigned Array) { return mayMove(Array, Inputs); }))
    return false;
  bool Changed = false;
  for (const unsigned Array : Pair.Arrays)
    Changed |= std::exchange(Inputs[Array].Leads, Input::Target::Array) !=
               Input::Target::Array;
  return Changed;
}

} // namespace

void classifyRegions(InputTable &Table, const std::vector<Site> &Sites,
                     const std::vector<Relation> &Relations) {
  std::vector<Input> &Inputs = Table.Inputs;
  Inputs[Input::Closure].Leads = Input::Target::Object;
  for (const Site &S : Sites) {
    if (S.IsWholeCopy && S.Kind == Use::Read)
      extendObject(Inputs[S.Array], S.Offset->constant(), S.Size->constant());
    else
      Inputs[S.Array].Leads = Input::Target::Array;
  }
  for (bool Changed = true; Changed;) {
    sizeParents(Inputs);
    shareChildren(Inputs);
    Changed = false;
    for (const Relation &Pair : Relations)
      Changed |= moveTogether(Pair, Inputs);
  }
}

std::set<InputPath> findFalseInputs(const InputTable &Table,
                                    const std::vector<Site> &Sites) {
  std::vector<bool> IsNeeded(Table.Inputs.size());
  for (const Site &S : Sites)
    forEachNode(S.terms(), [&](Term T) {
      if (T->Kind == Op::Input)
        IsNeeded[T->Number] = true;
    });

  std::set<InputPath> False;
  for (const auto &[Number, Entry] : enumerate(Table.Inputs)) {
    const Input &In = Entry;
    if (!In.Parent || In.IsIndirect)
      continue;
    const bool IsElement =
        In.Parent != Input::Closure &&
        Table.Inputs[*In.Parent].Leads == Input::Target::Array;
    const bool IsOverwritten = any_of(Sites, [&](const Site &S) {
      return S.Kind != Use::Read && overlaps(S, In);
    });
    const bool IsInTotal =
        Table.Inputs[*In.Parent].Leads == Input::Target::Total;
    if (IsOverwritten || IsInTotal ||
        (IsElement && !IsNeeded[Number] && !In.isFollowed()))
      False.insert(Table.pathOf(Number));
  }
  return False;
}

void checkRegions(const InputTable &Table, const std::vector<Site> &Sites,
                  RefusalCollector &Out) {
  const std::vector<Input> &Inputs = Table.Inputs;
  for (const Site &S : Sites)
    if (S.Array == Input::Closure)
      checkClosureSite(S, Table, Out);
  for (const auto &[Number, Entry] : enumerate(Inputs)) {
    const Input &In = Entry;
    const bool AliasesPointer =
        In.Held != Input::Type::Pointer && Table.isUsed(Number) &&
        any_of(Inputs, [&](const Input &Other) {
          return Other.isFollowed() && Other.Parent == In.Parent &&
                 !Other.IsIndirect && Other.Offset < In.Offset + In.Size &&
                 In.Offset < Other.Offset + Other.Size;
        });
    if (AliasesPointer)
      Out.refuse(nullptr, "it reads a captured pointer as a number",
                 "compute that number before the loop");
  }
}

void keepMappedSites(const InputTable &Table, TermPool &Terms,
                     std::vector<Site> &Sites) {
  const std::vector<Input> &Inputs = Table.Inputs;
  erase_if(Sites, [&](const Site &S) {
    return S.Array == Input::Closure || S.IsInNestedKernel ||
           Inputs[S.Array].Leads != Input::Target::Array;
  });
  for (const Input &In : Inputs) {
    if (!In.Parent || In.Parent == Input::Closure || In.IsIndirect ||
        Inputs[*In.Parent].Leads != Input::Target::Array)
      continue;
    Guard Conditions;
    if (!In.IsAlwaysLoaded)
      Conditions.push_back(Terms.maybe());
    Sites.push_back({{Use::Read, *In.Parent, Terms.constant(In.Offset),
                      Terms.constant(In.Size), Conditions}});
  }
}

} // namespace apollo
