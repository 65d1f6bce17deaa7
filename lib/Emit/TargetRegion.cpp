#include "Emit/TargetRegion.h"

#include "Emit/Identifiers.h"
#include "Emit/Images.h"
#include "Emit/Reductions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace apollo {
namespace {

// LLVM's GPU runtime traps on a parallel region with more than 32 arguments,
// and the loop needs some for itself.
constexpr std::size_t MostArguments = 20;

std::string unsignedType(unsigned Size) {
  return formatv("std::uint{0}_t", 8 * Size);
}

std::string scalarType(const Input &In) {
  if (In.Held == Input::Type::Float)
    return In.Size == 4 ? "float" : "double";
  return unsignedType(In.Size);
}

bool isLinked(const Input &In) {
  return !In.Global.empty() && !In.IsDeclaredForDevice;
}

void emitGlobals(const Footprint &Data, raw_ostream &Out) {
  const auto Count = count_if(Data.Inputs, isLinked);
  if (Count == 0)
    return;
  Out << "  struct Globals {\n    std::uintptr_t at[" << Count << "];\n"
      << "    void note() const {\n";
  for (const auto &[Number, In] :
       enumerate(make_filter_range(Data.Inputs, isLinked)))
    Out << formatv("      note_global(__builtin_addressof({0}), at[{1}]);\n",
                   In.Global, Number);
  Out << "    }\n  };\n";
}

/// The parts of a function that holds one combined construct.
struct Region {
  std::vector<std::string> Declarations;
  std::vector<std::string> Private;
  std::vector<std::string> Clauses;
  std::vector<std::string> Afterwards;
  /// The loop's body, with `{0}` for the index.
  std::string Call;
};

void write(Region Parts, const KernelPlan &Plan, StringRef Function,
           Devices Target, raw_ostream &Out) {
  const char *Position = Plan.IsOverRange ? "Index" : "std::int64_t";
  Out << "  static void " << Function << "(const DeviceLaunch &launch) {\n"
      << "    const " << Position
      << " begin = launch.segment.begin, end = launch.segment.end;\n";
  if (!Plan.IsOverRange) {
    Out << "    const std::int64_t first = launch.segment.first, stride = "
           "launch.segment.stride;\n"
        << "    const auto list = "
           "reinterpret_cast<std::uintptr_t>(launch.segment.list);\n";
    Parts.Private.emplace_back("first, stride, list");
  }
  for (const StringRef Declaration : Parts.Declarations)
    Out << (Declaration.starts_with("#") ? Declaration
                                         : "    " + Declaration + ";")
        << "\n";

  // Neighbouring GPU threads must touch neighbouring elements. On host threads
  // that would share cache lines.
  Out << "#pragma omp target teams distribute parallel for"
      << (Target == Devices::Gpu ? " schedule(static, 1)" : "")
      << " \\\n        device(launch.device) firstprivate("
      << join(Parts.Private, ", ") << ")";
  for (const std::string &Clause : Parts.Clauses)
    Out << " \\\n        " << Clause;
  Out << "\n    for (" << Position << " i = begin; i < end; ++i)\n      "
      << formatv(Parts.Call.c_str(),
                 Plan.IsOverRange ? "i"
                                  : "index_at<Index>(i, first, stride, list)")
      << ";\n";
  if (!Parts.Afterwards.empty())
    Out << "    if (launch.has_failed())\n      return;\n";
  for (const std::string &Statement : Parts.Afterwards)
    Out << "    " << Statement << ";\n";
  Out << "  }\n";
}

class KernelRegion : public Region {
public:
  explicit KernelRegion(const KernelPlan &Plan)
      : Inputs(Plan.Data.Inputs), Names(identifiersOf(Plan)),
        Values(Inputs.size()) {
    declare("std::uintptr_t no_image = launch.failure_flag", "no_image");
    reduce();
    const bool HoldsTotals = hasHeldTotals(Plan);
    if (HoldsTotals)
      reduceHeld();
    const std::string Closure = Plan.Data.IsUnified ? shareClosure(HoldsTotals)
                                                    : rebuildClosure(Plan.Data);
    const std::string Globals = passGlobals(Plan.Data);
    if (!Packed.empty())
      declare(formatv("Words<{0}> more{{{{\n        {1}}}", Packed.size(),
                      join(Packed, ",\n        ")),
              "more");
    mapGlobals(Plan.Data);
    // Also where nothing tunes them. Clang would otherwise promise ptxas teams
    // of 128 threads, for which it spends up to twice the registers.
    Declarations.emplace_back(
        "const int teams = launch.teams, threads = launch.threads");
    Clauses.emplace_back("num_teams(teams) thread_limit(threads)");
    Call = "iterate_on_device<Body>(\n          " + Closure +
           ",\n          {0}, no_image, " + Globals +
           (HoldsTotals ? ", held)" : ")");
  }

private:
  void reduce() {
    const std::vector<unsigned> Totals = totalsOf(Inputs);
    if (Totals.empty())
      return;
    Declarations.emplace_back("#pragma omp declare reduction(merge : Totals : "
                              "omp_out.merge(omp_in))");
    Declarations.emplace_back("Totals totals");
    Clauses.emplace_back("map(tofrom: totals) reduction(merge: totals)");
    for (const auto &[Position, Number] : enumerate(Totals))
      Afterwards.push_back(
          formatv("totals.deliver<{0}>(launch.value<void *>({1}), {2})",
                  Position, Inputs[Number].Parent.value_or(Input::Closure),
                  Inputs[Number].Offset));
  }

  void reduceHeld() {
    Declarations.emplace_back("#pragma omp declare reduction(merge : Held : "
                              "omp_out.merge(omp_in))");
    Declarations.emplace_back("Held held");
    Clauses.emplace_back("map(tofrom: held) reduction(merge: held)");
    Afterwards.emplace_back("merge_into(launch.value<void *>(0), held)");
  }

  /// With unified memory the device reads the host's own closure.
  std::string shareClosure(bool HoldsTotals) {
    for (unsigned Number = 0; Number < Inputs.size(); ++Number) {
      if (Number != Input::Closure &&
          (Inputs[Number].Leads != Input::Target::Object ||
           !leadsToTotal(Number, Inputs)))
        continue;
      declare(formatv("auto {0} = launch.inputs[{1}]", Names[Number], Number),
              Names[Number]);
      Values[Number] = "reinterpret_cast<void *>(" + Names[Number] + ")";
    }
    return totalsOf(Inputs).empty() && !HoldsTotals
               ? Values[Input::Closure]
               : closureWithTotals(Inputs, Values);
  }

  std::string rebuildClosure(const Footprint &Data) {
    for (const auto &[Array, Way] : mapsOf(Data))
      if (isInImage(Inputs[Array]))
        passArray(Array, Way);
    for (unsigned Number = 1; Number < Inputs.size(); ++Number) {
      const Input &In = Inputs[Number];
      if (!isInImage(In) || !Values[Number].empty())
        continue;
      if (In.Leads == Input::Target::Array)
        passAddress(Number);
      // An object's host address only says whether it is null.
      else if (!In.isFollowed() ||
               (In.Leads == Input::Target::Object && In.IsComparedWithNull))
        passValue(Number);
    }
    if (Inputs[Input::Closure].Leads == Input::Target::Array) {
      // libomptarget aligns a firstprivate no further, whatever its type.
      declare("Image<sizeof(Body), 8> closure(launch.closure)", "closure");
      Values[Input::Closure] = "closure.bytes";
    }
    return rebuiltClosure(Inputs, Values);
  }

  /// The runtime has made each present, so a clause only links it.
  void mapGlobals(const Footprint &Data) {
    const std::vector<Map> Maps = mapsOf(Data);
    for (const auto &[Number, In] : enumerate(Inputs)) {
      if (!isLinked(In))
        continue;
      const auto Found = find_if(Maps, [Number = Number](const Map &Known) {
        return Known.Array == Number;
      });
      Clauses.push_back(formatv("map({0}: {1})",
                                Found != Maps.end() ? nameOf(Found->Way) : "to",
                                In.Global));
    }
  }

  std::string passGlobals(const Footprint &Data) {
    std::vector<std::string> Addresses;
    for (const auto &[Number, In] : enumerate(Inputs))
      if (isLinked(In))
        Addresses.push_back(
            passWord(Number, formatv(Data.IsUnified
                                         ? "launch.inputs[{0}]"
                                         : "launch.sections[{0}].device_origin",
                                     Number)));
    return Addresses.empty() ? "NoGlobals()"
                             : "Globals{{{{" + join(Addresses, ", ") + "}}";
  }

  bool isInImage(const Input &In) const {
    return In.Parent && !In.IsIndirect &&
           (In.Parent == Input::Closure ||
            Inputs[*In.Parent].Leads == Input::Target::Object);
  }

  bool hasRoom() const {
    return Clauses.size() + Private.size() < MostArguments;
  }

  void declare(const std::string &Declaration, const std::string &Name) {
    Declarations.push_back("const " + Declaration);
    Private.push_back(Name);
  }

  std::string pack(std::string Word) {
    Packed.push_back(std::move(Word));
    return formatv("more.word[{0}]", Packed.size() - 1);
  }

  void passArray(unsigned Number, Direction Way) {
    const std::string &Name = Names[Number];
    if (!hasRoom())
      return passAddress(Number);
    Declarations.push_back(formatv(
        "const Section {0}_section = launch.sections[{1}]", Name, Number));
    Declarations.push_back(formatv("char *{0} = {0}_section.origin", Name));
    Clauses.push_back(
        formatv("map({0}: {1}[{1}_section.first:{1}_section.size])",
                nameOf(Way), Name));
    Values[Number] = Name;
  }

  std::string passWord(unsigned Number, const std::string &Word) {
    std::string Name =
        Names[Number] + (Inputs[Number].Parent ? "" : "_address");
    if (!hasRoom())
      return pack(Word + " /* " + Name + " */");
    declare("auto " + Name + " = " + Word, Name);
    return Name;
  }

  void passAddress(unsigned Number) {
    Values[Number] =
        passWord(Number, formatv("launch.sections[{0}].device_origin", Number));
  }

  void passValue(unsigned Number) {
    const Input &In = Inputs[Number];
    const std::string &Name = Names[Number];
    if (!hasRoom()) {
      Values[Number] =
          unsignedType(In.Size) + "(" +
          pack(formatv("launch.inputs[{0}] /* {1} */", Number, Name)) + ")";
      return;
    }
    declare(formatv("auto {0} = launch.value<{1}>({2})", Name, scalarType(In),
                    Number),
            Name);
    Values[Number] = Name;
  }

  const std::vector<Input> &Inputs;
  std::vector<std::string> Names;
  /// How the loop body spells each input that is passed to it.
  std::vector<std::string> Values;
  std::vector<std::string> Packed;
};

} // namespace

void emitTargetRegion(const KernelPlan &Plan, StringRef Function,
                      Devices Target, raw_ostream &Out) {
  emitGlobals(Plan.Data, Out);
  write(KernelRegion(Plan), Plan, Function, Target, Out);
}

void emitCheckRegion(const KernelPlan &Plan, StringRef Function, Devices Target,
                     raw_ostream &Out) {
  write({{"const std::uintptr_t check = launch.check"},
         {"check"},
         {},
         {},
         "check_on_device<Plan>(check, {0})"},
        Plan, Function, Target, Out);
}

} // namespace apollo
