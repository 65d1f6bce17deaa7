#include "require.hpp"
#include "search/journal_format.hpp"

using namespace apollo::runtime;
using namespace apollo::tune;

namespace {

std::string written(const JournalContent &content) {
  std::string text = content.heading ? journal_line(*content.heading) : "";
  for (const JournalEntry &entry : content.entries)
    text += journal_line(entry);
  return text;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *data, std::size_t size) {
  JournalContent content;
  try {
    content = parse_journal({data, size}, "input");
  } catch (const StoreError &error) {
    require(error.line > 0 && error.line <= size, "an error has a line");
    return 0;
  }
  const std::string text = written(content);
  require(written(parse_journal(text, "output")) == text,
          "what is written reads back the same");
  require(written(parse_journal({data, size - content.torn_bytes}, "input")) ==
              text,
          "to drop a torn line loses no run");
  return 0;
}
