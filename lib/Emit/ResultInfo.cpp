#include "Emit/ResultInfo.h"

#include "Emit/Identifiers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

using TableRows = std::vector<std::string>;

/// Of a larger object, only what the kernel reads is copied.
constexpr std::int64_t LargestWholeObject = 1 << 16;

/// Empty if it can.
std::string whyNotRepeatable(const Footprint &Data) {
  if (Data.Race)
    return "it runs serially, because " + Data.Race->Reason;
  if (!Data.Refusals.empty())
    return Data.Refusals.front().Reason;
  if (Data.IsUnified)
    return "under unified memory its accesses are not described";
  if (!Data.IsComplete)
    return "it calls a 'declare target' function, which is not analysed";
  if (Data.Repeats.Prints)
    return "it calls printf, and would print again";
  if (Data.Repeats.ShowsAtomicOrder)
    return "its results may depend on the order of its atomic operations";
  if (Data.Repeats.CopiesDeeply)
    return "each thread's copy of its body owns memory";
  if (!Data.Slice && !Data.NoSlice.empty())
    return "the extent of an array cannot be found: " + Data.NoSlice;
  return "";
}

bool isWritten(unsigned Array, const Footprint &Data) {
  return any_of(Data.Accesses, [&](const Access &A) {
    return A.Array == Array && A.Kind != Use::Read;
  });
}

void addPointee(unsigned Number, const KernelPlan &Plan, TableRows &Pointees,
                TableRows &Members) {
  const Input &In = Plan.Data.Inputs[Number];
  const ElementLayout &Element = Plan.Names[Number].Element;
  if (Number == Input::Closure) {
    Pointees.emplace_back("0, sizeof(Body)");
    return;
  }
  if (In.Leads == Input::Target::Object) {
    Pointees.push_back(formatv(
        "{0}, {1}", Number,
        std::max<std::int64_t>(static_cast<std::int64_t>(In.ObjectSize),
                               std::min(Element.Size, LargestWholeObject))));
    return;
  }
  Pointees.push_back(formatv("{0}, {1}, {2}, {3}, {4}", Number, Element.Size,
                             quote(Plan.Names[Number].Expression),
                             Element.IsSingle, Element.IsPartial));
  // What is only read is not compared, but may be perturbed.
  const bool IsCompared = isWritten(Number, Plan.Data);
  constexpr std::array Kinds{'i', 'u', 'f'};
  for (const ScalarMember &Member : Element.Members)
    if (IsCompared || Member.Held == ScalarMember::Type::Float)
      Members.push_back(formatv(
          "{0}, {1}, {2}, {{'{3}', {4}}", Number, quote(Member.Path),
          Member.Offset, Kinds[static_cast<int>(Member.Held)], Member.Size));
}

TableRows reducerRows(const KernelPlan &Plan) {
  TableRows Rows;
  for (const auto &[In, Name] : zip(Plan.Data.Inputs, Plan.Names))
    if (In.Leads == Input::Target::Total)
      Rows.push_back(formatv("{0}, {1}, {2}, results::total_type<{3}>, "
                             "&results::partials_of<{3}>",
                             quote(Name.Expression),
                             In.Parent.value_or(Input::Closure), In.Offset,
                             In.Reduction));
  for (const HeldReducer &Held : Plan.Contract.Reducers)
    Rows.push_back(formatv(
        "{0}, 0, {1}, results::total_type<{2}>, nullptr, {3}", quote(Held.Name),
        Held.Offset, Held.Operation, Held.TotalOffset));
  return Rows;
}

/// Returns how a results::Table of it is initialised.
std::string emitTable(StringRef Type, StringRef Name, const TableRows &Rows,
                      raw_ostream &Out) {
  if (Rows.empty())
    return "{}";
  Out << "  static inline constexpr results::" << Type << " " << Name
      << "[] = {\n"
      << "      {" << join(Rows, "},\n      {") << "}};\n";
  return formatv("{{{0}, {1}}", Name, Rows.size());
}

/// The check bounds the rounding of sums by their terms, but not of products.
bool multipliesFloats(const HeldReducer &Reducer) {
  return isRounded(Reducer.Operation) &&
         StringRef(Reducer.Operation).contains("Product<");
}

std::string arithmeticOf(const KernelPlan &Plan) {
  const Footprint &Data = Plan.Data;
  const Repeatability &Repeats = Data.Repeats;
  // A nested loop may sum in another order, or run on a device.
  const bool HasInexactLoop =
      Repeats.Rounds && Data.NestsLoops && (Data.HasReducers || Data.MayLaunch);
  return formatv("{{/*rounds=*/{0}, /*is_fast_math=*/{1},\n       "
                 "/*order_matters=*/{2}, /*needs_exact_data=*/{3}}",
                 Repeats.Rounds, Repeats.IsFastMath,
                 Repeats.HasFloatAtomics || HasInexactLoop ||
                     any_of(Plan.Contract.Reducers, multipliesFloats),
                 Repeats.NeedsExactData);
}

} // namespace

bool emitResultInfo(const KernelPlan &Plan, raw_ostream &Out) {
  if (Plan.Contract.Runs == Policy::Serial)
    return false;
  const StringRef Start =
      "  static inline constexpr results::Info result_info = {\n";
  Out << "\n";
  if (const std::string Why = whyNotRepeatable(Plan.Data); !Why.empty()) {
    Out << Start << "      /*obstacle=*/" << quote(Why) << "};\n";
    return true;
  }

  TableRows Pointees;
  TableRows Members;
  for (const auto &[Number, In] : enumerate(Plan.Data.Inputs))
    if (In.isFollowed() && In.Leads != Input::Target::Total)
      addPointee(Number, Plan, Pointees, Members);
  const std::array Tables{
      emitTable("Pointee", "pointees", Pointees, Out),
      emitTable("Member", "members", Members, Out),
      emitTable("Reducer", "reducers", reducerRows(Plan), Out)};
  Out << Start << "      /*obstacle=*/nullptr, " << join(Tables, ", ")
      << ",\n      " << arithmeticOf(Plan) << "};\n";
  return true;
}

} // namespace apollo
