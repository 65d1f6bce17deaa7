#include "Emit/Describe.h"

#include "Emit/Identifiers.h"
#include "Emit/TermPrinter.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

/// Whether every launch of several iterations surely makes this load, from the
/// address that it has at the start. Even a reference may lead nowhere, if no
/// iteration uses it.
bool isSurelyReadable(const KernelPlan &Plan, const Input &In) {
  if (In.Parent == Input::Closure)
    return In.Offset >= 0 &&
           In.Offset + In.Size <= Plan.Names[Input::Closure].ElementSize;
  // A call could throw first, and it or a serial loop could set the pointer.
  return In.IsAlwaysLoaded && Plan.Data.IsComplete && !Plan.Data.Race &&
         Plan.Contract.Runs != Policy::Serial && Plan.NotTuned.empty();
}

std::string declaration(const KernelPlan &Plan, const Input &In,
                        const std::vector<std::string> &Names) {
  if (!In.Parent)
    return In.Global.empty()
               ? "data.closure()"
               : formatv("data.global(address_of({0}), sizeof({0}), {1})",
                         In.Global,
                         In.IsDeclaredForDevice ? "Link::application"
                                                : "Link::generated")
                     .str();
  if (In.IsIndirect)
    return "data.pointers_in(" + Names[*In.Parent] + ")";
  const char *Address =
      isSurelyReadable(Plan, In) ? "" : ", Address::unchecked";
  if (In.Held == Input::Type::Pointer)
    return formatv("data.pointer({0}, {1}{2})", Names[*In.Parent], In.Offset,
                   Address);
  return formatv("data.scalar({0}, {1}, {2}{3})", Names[*In.Parent], In.Offset,
                 In.Size, Address);
}

const char *nameOf(Use Kind) {
  if (Kind == Use::Read)
    return "read";
  return Kind == Use::Write ? "write" : "fill";
}

void emitPointers(const KernelPlan &Plan, const std::vector<std::string> &Names,
                  raw_ostream &Out) {
  const std::vector<Input> &Inputs = Plan.Data.Inputs;
  if (Inputs[Input::Closure].Leads == Input::Target::Array)
    Out << "    data.whole_closure(sizeof(Body));\n";
  for (const auto &[In, Name] : zip(Inputs, Names))
    if (In.isFollowed() && !In.IsIndirect && In.Parent &&
        In.Parent != Input::Closure &&
        Inputs[*In.Parent].Leads == Input::Target::Array)
      Out << "    data.attach(" << Name << ");\n";
  for (const auto &[One, Other] : Plan.Data.Related)
    Out << "    data.relate(" << Names[One] << ", " << Names[Other] << ");\n";
}

/// A vector keeps the end of its capacity two words after its start.
void emitKnownExtent(unsigned Array, const KernelPlan &Plan,
                     const std::vector<std::string> &Names, raw_ostream &Out) {
  const Input &In = Plan.Data.Inputs[Array];
  if (Plan.Names[Array].StartsVector && In.Parent && !In.IsIndirect)
    Out << formatv("    data.holds({0}, data.scalar({1}, {2}, 8, "
                   "Address::unchecked) - {0});\n",
                   Names[Array], Names[*In.Parent], In.Offset + 16);
}

void emitAlignment(const KernelPlan &Plan, raw_ostream &Out) {
  constexpr std::int64_t AsFromMalloc = 16;
  auto Most = static_cast<std::int64_t>(Plan.Data.Alignment);
  for (const InputName &Name : drop_begin(Plan.Names))
    Most = std::max(Most, Name.ElementAlignment);
  if (Most > AsFromMalloc)
    Out << "    data.aligned(" << Most << ");\n";
}

const char *nameOf(Input::AtomicUse How) {
  if (How == Input::AtomicUse::Other)
    return "other";
  return How == Input::AtomicUse::Add ? "add" : "real_add";
}

void emitAtomics(const Footprint &Data, const std::vector<std::string> &Names,
                 raw_ostream &Out) {
  for (const auto &[In, Name] : zip(Data.Inputs, Names))
    if (In.Atomics != Input::AtomicUse::None)
      Out << "    data.atomics(" << Name
          << ", AtomicUse::" << nameOf(In.Atomics) << ", " << In.AtomicSize
          << ");\n";
}

void emitInspection(const KernelPlan &Plan, StringRef Check,
                    const std::vector<std::string> &Names, raw_ostream &Out) {
  std::set<unsigned> Unbounded;
  for (const Access &A : Plan.Data.Accesses)
    if (!A.isBounded())
      Unbounded.insert(A.Array);
  // Only as a last resort, so spare other launches the extra inputs.
  if (!Plan.Data.Slice || Plan.Data.Slice->IsRounded ||
      Plan.Data.Slice->RemembersStores)
    for (const unsigned Array : Unbounded)
      emitKnownExtent(Array, Plan, Names, Out);
  if (!Plan.Data.Slice)
    return;

  const Inspector &Slice = *Plan.Data.Slice;
  const auto List = [&](const auto &Numbers) {
    SmallVector<StringRef> Listed;
    for (const unsigned Number : Numbers)
      Listed.push_back(Names[Number]);
    return "{" + join(Listed, ", ") + "}";
  };
  Out << "    data.inspector({inspect_on_host<Plan>, " << Check
      << ", /*is_rounded=*/" << (Slice.IsRounded ? "true" : "false") << "},\n"
      << "                   /*needs=*/" << List(make_first_range(Slice.Inputs))
      << ", /*loads=*/" << List(Slice.LoadedArrays) << ");\n";
  for (const unsigned Array : Slice.StoredEarly)
    Out << "    data.stored_early(" << Names[Array] << ");\n";
}

void emitAccesses(const Footprint &Data, const std::vector<std::string> &Names,
                  raw_ostream &Out) {
  TermPrinter Printer(Names);
  for (const Access &A : Data.Accesses) {
    if (!A.isBounded()) {
      Out << "    data.unbounded(Use::" << nameOf(A.Kind) << ", "
          << Names[A.Array] << ");\n";
      continue;
    }
    SmallVector<std::string> Arguments{Names[A.Array], Printer.print(A.Offset),
                                       Printer.print(A.Size)};
    if (!A.Conditions.empty())
      Arguments.push_back(Printer.print(A.Conditions));
    for (const auto &[Name, Value, IsCounter] : Printer.takeDefinitions())
      Out << "    const Term " << Name << " = "
          << (IsCounter ? "data.counter(" + Value + ")" : Value) << ";\n";
    Out << "    data.access(Use::" << nameOf(A.Kind) << ", "
        << join(Arguments, ", ") << ");\n";
  }
}

} // namespace

void emitDescribe(const KernelPlan &Plan, StringRef Check, raw_ostream &Out) {
  const std::vector<std::string> Names = identifiersOf(Plan);
  const Footprint &Data = Plan.Data;
  Out << "  static void describe(Footprint &data) {\n"
         "    const Term i = data.index();\n";
  for (const auto &[In, Name] : zip(Data.Inputs, Names))
    Out << "    const Term " << Name << " = " << declaration(Plan, In, Names)
        << ";\n";
  if (Data.IsUnified) {
    Out << "    data.unified();\n";
  } else {
    emitPointers(Plan, Names, Out);
    emitAccesses(Data, Names, Out);
    emitInspection(Plan, Check, Names, Out);
    emitAlignment(Plan, Out);
    emitAtomics(Data, Names, Out);
  }
  if (!Data.IndexIsSigned)
    Out << "    data.unsigned_index();\n";
  if (!Data.IsComplete || Data.IsUnified)
    Out << "    data.incomplete();\n";
  if (Data.HasAtomics)
    Out << "    data.atomics();\n";
  if (Data.MayLaunch)
    Out << "    data.launches_kernels();\n";
  if (Plan.Contract.UsesHostData)
    Out << "    data.written_for_host();\n";
  if (Data.MayNeedOrder && !Plan.Contract.PromisesOrder)
    Out << "    data.may_need_order();\n";
  if (Data.IsCostlyToCopy)
    Out << "    data.costly_to_copy();\n";
  if (Plan.Has.Seq && Plan.Has.Simd && Data.UsesFloats)
    Out << "    if (!are_variants_alike())\n"
           "      data.variants_may_differ();\n";
  Out << "  }\n";
}

} // namespace apollo
