#include "store/json.hpp"

#include "store/json_writer.hpp"
#include "support.hpp"

#include <clocale>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr Format test_format{"test", 2};

testing::AssertionResult json_is_refused(const std::string &content,
                                         std::size_t line,
                                         const std::string &words) {
  return refuses(
      [&] { const JsonDocument document("f", content, test_format); }, line,
      words);
}

TEST(StoredText, SpellsOutWhatIsNotText) {
  EXPECT_EQ(storable_text("a\t\n\xC3\xA9\xF0\x9F\x98\x80"),
            "a\t\n\xC3\xA9\xF0\x9F\x98\x80");
  EXPECT_EQ(storable_text(std::string("\xE9\0\r\x1B", 4)),
            R"(\xe9\x00\x0d\x1b)");
  // Overlong, a surrogate, beyond U+10FFFF, and unfinished.
  EXPECT_EQ(storable_text("\xC0\x80\xED\xA0\x80\xF4\x90\x80\x80\xE2\x82"),
            R"(\xc0\x80\xed\xa0\x80\xf4\x90\x80\x80\xe2\x82)");
  EXPECT_EQ(storable_text(std::string(4095, 'a') + "\xC3\xA9"),
            std::string(4095, 'a'));
  for (const std::string &text : hostile_texts()) {
    EXPECT_EQ(is_storable(text), storable_text(text) == text);
    EXPECT_TRUE(is_storable(storable_text(text)));
  }
}

/// A document with the member "a". What lies in that is on one line.
std::string json_with(const Json &value) {
  return json_text({{"format", test_format.text()}, {"a", value}}, "f",
                   [](const Json &, std::size_t depth) { return depth > 1; });
}

TEST(Json, IsWrittenForPeople) {
  EXPECT_EQ(json_with({{1e5, 0.1}, Json::object(), true}),
            "{\n  \"format\": \"test-2\",\n  \"a\": [\n"
            "    [100000, 0.1],\n    {},\n    true\n  ]\n}\n");
}

TEST(Json, ReadsBackWhatWasWritten) {
  const double numbers[] = {0.1 + 0.2, -3, 5e-324, 1.7976931348623157e308,
                            1e19};
  Json json{{"most", UINT64_MAX}, {"numbers", numbers}};
  const std::vector<std::string> texts = hostile_texts();
  for (const std::string &text : texts)
    json["texts"][text] = text;

  const JsonDocument document("f", json_with(json), test_format);
  const JsonValue &root = document.root().at("a");
  EXPECT_EQ(root.at("most").count(), UINT64_MAX);
  for (std::size_t index = 0; index < std::size(numbers); ++index)
    EXPECT_EQ(root.at("numbers").items().at(index).number(), numbers[index]);
  for (const std::string &text : texts)
    EXPECT_EQ(root.at("texts").at(storable_text(text)).text(),
              storable_text(text));
}

TEST(Json, ErrorsOfMeaningHaveTheirLine) {
  const JsonDocument document("f",
                              "\xEF\xBB\xBF{\"format\": \"test-2\",\r\n"
                              "\"a\": [1.5\n,\n\n-1\n],\n\"b\": {\n}}",
                              test_format);
  const JsonValue &root = document.root();
  const std::vector<JsonValue> &items = root.at("a").items();
  EXPECT_TRUE(refuses([&] { items[0].count(); }, 2, "a whole number"));
  EXPECT_TRUE(refuses([&] { items[1].count(); }, 5, "a whole number"));
  EXPECT_TRUE(refuses([&] { root.at("a").text(); }, 2, "\"a\" must be text"));
  EXPECT_TRUE(refuses([&] { root.at("b").at("c"); }, 7, "lacks \"c\""));
}

TEST(Json, DamageHasItsLine) {
  const std::string start = "{\"format\": \"test-2\",\n";
  EXPECT_TRUE(json_is_refused("", 1, "empty"));
  EXPECT_TRUE(json_is_refused(start + "\"a\": [1,", 2, "end of input"));
  EXPECT_TRUE(json_is_refused(start + "\"a\": 1e999}", 2, "overflow"));
  EXPECT_TRUE(json_is_refused(start + "\"a\": \"\xE9\"}", 2, "UTF-8"));
  EXPECT_TRUE(json_is_refused(start + "\"a\": 1,\n\"a\": 2}", 3, "twice"));
  EXPECT_TRUE(json_is_refused(start + "\"a\": 1}\n" + '\0', 3, "zero byte"));
}

TEST(Json, TheFormatIsChecked) {
  EXPECT_TRUE(json_is_refused("[]", 1, "an object"));
  EXPECT_TRUE(json_is_refused("{}", 1, "no \"format\""));
  EXPECT_TRUE(
      json_is_refused("{\n\"format\": \"test-10\"}", 2, "newer Apollo"));
  EXPECT_TRUE(json_is_refused(R"({"format": "other-2"})", 1, "not test-2"));
}

TEST(Json, LimitsHoldForReaderAndWriter) {
  EXPECT_TRUE(json_is_refused(std::string(1'000'000, '['), 1, "100 deep"));
  EXPECT_TRUE(json_is_refused('"' + std::string(4097, 'a') + '"', 1, "4096"));
  std::string zeros = "[";
  for (std::size_t index = 0; index < most_json_values; ++index)
    zeros += "0,";
  EXPECT_TRUE(json_is_refused(zeros, 1, "2000000 values"));
  EXPECT_TRUE(refuses([&] { json_with(NAN); }, 0, "not finite"));
  Json nested = 0;
  for (std::size_t depth = 1; depth < most_json_depth; ++depth)
    nested = Json::array({nested});
  EXPECT_NO_THROW(JsonDocument("f", json_with(nested), test_format));
  EXPECT_TRUE(
      refuses([&] { json_with(Json::array({nested})); }, 0, "100 levels"));
}

using JsonLocale = InFolder;

// The lexer by itself copes with a comma, but not with a mark of two bytes.
TEST_F(JsonLocale, TheApplicationsDecimalMarkIsIgnored) {
  put("charmap", "<code_set_name> UTF-8\n<escape_char> /\n<mb_cur_max> 6\n"
                 "<mb_cur_min> 1\nCHARMAP\n<U066B> /xd9/xab\nEND CHARMAP\n");
  put("source", "LC_NUMERIC\ndecimal_point \"<U066B>\"\nthousands_sep \"\"\n"
                "grouping -1\nEND LC_NUMERIC\n");
  const std::string command =
      "cd '" + folder +
      "' && localedef -c -f ./charmap -i ./source ./odd 2>log";
  ASSERT_NE(std::system(command.c_str()), -1);
  EXPECT_TRUE(child_succeeds(start_child([&] {
    ::setenv("LOCPATH", folder.c_str(), 1);
    if (std::setlocale(LC_NUMERIC, "odd") == nullptr)
      return false;
    const JsonDocument document("f", json_with(1.5), test_format);
    return document.root().at("a").number() == 1.5 &&
           std::to_string(1.5) == "1\xD9\xAB" + std::to_string(500000);
  }))) << get("log");
}

} // namespace
} // namespace apollo::runtime
