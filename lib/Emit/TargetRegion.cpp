#include "Emit/TargetRegion.h"

#include "Emit/Identifiers.h"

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

class RegionWriter {
public:
  explicit RegionWriter(const KernelPlan &Plan)
      : Inputs(Plan.Data.Inputs), Names(identifiersOf(Plan)),
        Values(Inputs.size()) {
    for (const auto &[Array, Way] : mapsOf(Plan.Data))
      passArray(Array, Way);
    for (unsigned Number = 1; Number < Inputs.size(); ++Number) {
      const Input &In = Inputs[Number];
      const bool IsInImage =
          In.Parent == Input::Closure ||
          (In.Parent && Inputs[*In.Parent].Leads == Input::Target::Object);
      // An object's host address only says whether it is null.
      if (IsInImage && Values[Number].empty() &&
          (In.Leads != Input::Target::Object || In.IsComparedWithNull))
        passValue(Number);
    }
    if (needsWholeClosure())
      declare("auto closure = launch.closure<" + imageType(Input::Closure) +
                  ">()",
              "closure");
    if (!Packed.empty())
      declare(formatv("Words<{0}> more{{{{\n        {1}}}", Packed.size(),
                      join(Packed, ",\n        ")),
              "more");
  }

  void write(StringRef Function, Devices Target, raw_ostream &Out) const {
    Out << "  static void " << Function << "(const DeviceLaunch &launch) {\n"
        << "    const Index begin = launch.begin, end = launch.end;\n"
        << "    const std::uintptr_t no_image = launch.no_image_flag;\n";
    for (const std::string &Declaration : Declarations)
      Out << "    " << Declaration << ";\n";

    // Neighbouring GPU threads must touch neighbouring elements. On host
    // threads that would share cache lines.
    Out << "#pragma omp target teams distribute parallel for"
        << (Target == Devices::Gpu ? " schedule(static, 1)" : "")
        << " \\\n        device(launch.device) firstprivate("
        << join(Private, ", ") << ")";
    for (const std::string &Clause : MapClauses)
      Out << " \\\n        " << Clause;
    Out << "\n    for (Index i = begin; i < end; ++i)\n"
        << "      iterate_on_device<Body>(\n"
        << "          " << image(Input::Closure, 1) << ",\n"
        << "          i, no_image);\n"
        << "  }\n";
  }

private:
  bool needsWholeClosure() const {
    return Inputs[Input::Closure].Leads == Input::Target::Array;
  }

  bool hasRoom() const {
    return MapClauses.size() + Private.size() < MostArguments;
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
    if (!hasRoom()) {
      Values[Number] = pack(formatv(
          "launch.sections[{0}].device_origin /* {1} */", Number, Name));
      return;
    }
    Declarations.push_back(formatv(
        "const Section {0}_section = launch.sections[{1}]", Name, Number));
    Declarations.push_back(formatv("char *{0} = {0}_section.origin", Name));
    MapClauses.push_back(
        formatv("map({0}: {1}[{1}_section.first:{1}_section.size])",
                nameOf(Way), Name));
    Values[Number] = Name;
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

  std::string imageType(unsigned Number) const {
    if (Number == Input::Closure)
      return "Image<sizeof(Body), alignof(Body)>";
    return formatv("Image<{0}, {1}>",
                   std::max<std::uint64_t>(Inputs[Number].ObjectSize, 1),
                   std::max<std::uint64_t>(Inputs[Number].ObjectAlignment, 16));
  }

  std::string image(unsigned Object, unsigned Depth) const {
    SmallVector<std::string> Calls;
    // Pointers go last, in case a number that is not used overlaps one.
    for (const bool ForPointers : {false, true}) {
      for (const auto &[Number, In] : enumerate(Inputs))
        if (In.Parent == Object &&
            (In.Leads != Input::Target::Nothing) == ForPointers)
          Calls.push_back(formatv(".with({0}, {1})", In.Offset,
                                  valueOf(Number, Depth + 1)));
    }
    Calls.push_back(".address()");
    const bool IsCopy = Object == Input::Closure && needsWholeClosure();
    const std::string Break =
        Calls.size() > 2 ? "\n" + std::string(10 + (4 * Depth), ' ') : "";
    return imageType(Object) + (IsCopy ? "(closure)" : "()") + Break +
           join(Calls, Break);
  }

  std::string valueOf(unsigned Number, unsigned Depth) const {
    const Input &In = Inputs[Number];
    if (In.Leads != Input::Target::Object)
      return Values[Number];
    if (!In.IsComparedWithNull)
      return image(Number, Depth);
    return Values[Number] + " == 0 ? nullptr : " + image(Number, Depth);
  }

  const std::vector<Input> &Inputs;
  std::vector<std::string> Names;
  /// How the loop body spells each input that is passed to it.
  std::vector<std::string> Values;
  std::vector<std::string> Declarations;
  std::vector<std::string> MapClauses;
  std::vector<std::string> Private{"no_image"};
  std::vector<std::string> Packed;
};

} // namespace

void emitTargetRegion(const KernelPlan &Plan, StringRef Function,
                      Devices Target, raw_ostream &Out) {
  RegionWriter(Plan).write(Function, Target, Out);
}

} // namespace apollo
