#include "Analyse/Regions.h"

#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace apollo {
namespace {

// An image lives on each device thread's stack until the optimiser removes it.
constexpr std::int64_t LargestPlainObject = 256;
constexpr std::int64_t LargestObjectWithPointers = 8192;

bool isFollowed(const Input &In) { return In.Leads != Input::Target::Nothing; }

bool overlaps(const Access &Site, const Input &In) {
  const auto Offset = Site.Offset->constant();
  const auto Size = Site.Size->constant();
  return Site.Array == In.Parent && Offset && Size &&
         *Offset < In.Offset + In.Size && In.Offset < *Offset + *Size;
}

void extendObject(Input &Region, std::optional<std::int64_t> Offset,
                  std::optional<std::int64_t> Size) {
  if (!Offset || !Size || *Offset < 0)
    Region.Leads = Input::Target::Array;
  else
    Region.ObjectSize =
        std::max<std::uint64_t>(Region.ObjectSize, *Offset + *Size);
  if (Region.Leads == Input::Target::Nothing)
    Region.Leads = Input::Target::Object;
}

const Instruction *firstAccessTo(unsigned Array,
                                 const std::vector<Site> &Sites) {
  const auto Found =
      find_if(Sites, [&](const Site &S) { return S.Array == Array; });
  return Found != Sites.end() ? Found->At : nullptr;
}

void checkClosureSite(const Site &S, const InputTable &Table, Refuser &Out) {
  if (S.Kind != Use::Read)
    return Out.refuse(S.At, "it changes a member of its own body",
                      "use a local variable, or store through a captured "
                      "pointer");
  const bool CopiesPointer = S.At->getType()->isPointerTy() ||
                             any_of(Table.Inputs, [&](const Input &In) {
                               return isFollowed(In) && overlaps(S, In);
                             });
  if (CopiesPointer && !S.IsShadow)
    Out.refuse(S.At, "it keeps captured pointers in an array",
               "capture each pointer as a variable of its own");
}

} // namespace

void classifyRegions(InputTable &Table, const std::vector<Site> &Sites) {
  std::vector<Input> &Inputs = Table.Inputs;
  Inputs[Input::Closure].Leads = Input::Target::Object;
  for (const Site &S : Sites) {
    if (S.IsShadow && S.Kind == Use::Read)
      extendObject(Inputs[S.Array], S.Offset->constant(), S.Size->constant());
    else
      Inputs[S.Array].Leads = Input::Target::Array;
  }

  std::vector<bool> HoldsPointers(Inputs.size());
  for (std::size_t Number = Inputs.size() - 1; Number > 0; --Number) {
    Input &In = Inputs[Number];
    const auto Limit =
        HoldsPointers[Number] ? LargestObjectWithPointers : LargestPlainObject;
    if (In.ObjectSize > static_cast<std::uint64_t>(Limit))
      In.Leads = Input::Target::Array;
    if (!In.Parent)
      continue;
    extendObject(Inputs[*In.Parent], In.Offset, In.Size);
    if (isFollowed(In))
      HoldsPointers[*In.Parent] = true;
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
    if (!In.Parent)
      continue;
    const bool IsElement =
        In.Parent != Input::Closure &&
        Table.Inputs[*In.Parent].Leads == Input::Target::Array;
    const bool IsOverwritten = any_of(Sites, [&](const Site &S) {
      return S.Kind != Use::Read && overlaps(S, In);
    });
    if (IsOverwritten || (IsElement && !IsNeeded[Number] && !isFollowed(In)))
      False.insert(Table.pathOf(Number));
  }
  return False;
}

void keepMappedSites(const InputTable &Table, TermPool &Terms,
                     std::vector<Site> &Sites, Refuser &Out) {
  const std::vector<Input> &Inputs = Table.Inputs;
  for (const Site &S : Sites) {
    if (S.Array == Input::Closure)
      checkClosureSite(S, Table, Out);
    else if (!S.isBounded())
      Out.refuse(S.At,
                 "the extent of this access has no closed form: its subscript, "
                 "or the trip count of a loop around it, depends on data or is "
                 "not linear",
                 "compute it from the index, inner loop variables and captured "
                 "values, or use a host policy");
  }
  erase_if(Sites, [&](const Site &S) {
    return S.Array == Input::Closure ||
           Inputs[S.Array].Leads != Input::Target::Array;
  });

  for (const auto &[Number, Entry] : enumerate(Inputs)) {
    const Input &In = Entry;
    if (!In.Parent)
      continue;
    const bool AliasesPointer =
        In.Held != Input::Type::Pointer && Table.isUsed(Number) &&
        any_of(Inputs, [&](const Input &Other) {
          return isFollowed(Other) && Other.Parent == In.Parent &&
                 Other.Offset < In.Offset + In.Size &&
                 In.Offset < Other.Offset + Other.Size;
        });
    if (AliasesPointer)
      Out.refuse(nullptr, "it reads a captured pointer as a number",
                 "compute that number before the loop");
    if (In.Parent == Input::Closure ||
        Inputs[*In.Parent].Leads != Input::Target::Array)
      continue;

    if (isFollowed(In))
      Out.refuse(firstAccessTo(*In.Parent, Sites),
                 "it follows a pointer in an object that is large, or that it "
                 "also indexes or changes",
                 "copy the pointer to a local variable, and capture that");
    Guard Conditions;
    if (!In.IsAlwaysLoaded)
      Conditions.push_back(Terms.maybe());
    Sites.push_back({{Use::Read, *In.Parent, Terms.constant(In.Offset),
                      Terms.constant(In.Size), Conditions},
                     nullptr,
                     false,
                     false});
  }
}

} // namespace apollo
