#include "require.hpp"
#include "store/error.hpp"
#include "store/history_file.hpp"
#include "store/text.hpp"
#include "tuning/history.hpp"

using namespace apollo::runtime;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  HistoryFile file;
  try {
    file = parse_history({data, size}, "input");
  } catch (const StoreError &error) {
    require(error.line > 0 && error.line <= size + 1, "an error has a line");
    require(is_storable(error.cause), "a message is printable");
    return 0;
  }
  for (StoredSubject &subject : file.subjects) {
    const History history(subject.records);
    for (Record &record : subject.records) {
      require(history.find(record.problem) != nullptr &&
                  history.predict_from_closest(record.problem) != nullptr &&
                  history.predict_from_similar(record.problem) != nullptr,
              "a record votes on its own problem");
      record.absorb(history.records().front());
    }
  }
  const std::string json = history_json(file, "output");
  require(history_json(parse_history(json, "output"), "output") == json,
          "what is merged and written reads back the same");
  return 0;
}
