#include "store/sample_files.hpp"

#include "store/csv_reader.hpp"
#include "store/csv_text.hpp"
#include "support.hpp"

#include <cfenv>
#include <cmath>

namespace apollo::runtime {
namespace {

constexpr const char *plain_samples =
    "format,machine,mode,kernel,body_hash,location,func,default_variant,"
    "variant,num_indices,nanoseconds,launches,elapsed_ns,app_dt,text_name,"
    "op_add\n"
    "apollo-samples-1,m,record,k,b,here,f,omp,seq,1000,5123,1,70,0.25,sod,3\n"
    "apollo-samples-1,m,record,k,b,here,f,omp,omp,1000,2456,4,80,1.125,,3\n";

class SampleFiles : public InFolder {
protected:
  /// The columns get their dots last, so that tests can change decimal marks.
  static std::string named(std::string csv) {
    for (const std::string prefix : {"app", "text", "op"})
      if (const auto at = csv.find(prefix + '_'); at != csv.npos)
        csv[at + prefix.size()] = '.';
    return csv;
  }
  static std::string edited(const std::string &from, const std::string &to) {
    return replaced(plain_samples, from, to);
  }
  std::string written(const SampleTable &table) const {
    write_samples(table, path("out.csv"));
    return get("out.csv");
  }
  std::string rewritten(const std::string &csv) const {
    return written(read_samples({put("in.csv", named(csv))}));
  }
  testing::AssertionResult is_refused(const std::string &csv, std::size_t line,
                                      const std::string &words) const {
    return refuses([&] { rewritten(csv); }, line, words);
  }
};

TEST(CsvText, WhatLooksLikeAValueGetsAnApostrophe) {
  for (const std::string text :
       {"",     "=1",  "+1",  "-x",  "@a",   "12",      ".5",     "#N/A",
        "<NA>", "nan", "N/A", "Inf", "true", "WAHR",    "SEPT2",  "Dec-25",
        "$5",   "(5)", "'a",  " a",  "a ",   "\u20AC5", "\uFF1D1"})
    EXPECT_EQ(text_cell(text), '\'' + text);
  for (const std::string text : {"omp-avx2", "k1e5", "/src/a.cpp:3", "march",
                                 "decay2", "nano", "\xC3\xA9t\xC3\xA9"})
    EXPECT_EQ(text_cell(text), text);
  EXPECT_EQ(text_cell("=a;\"b\""), "\"'=a;\"\"b\"\"\"");
}

TEST_F(SampleFiles, ValuesAreRead) {
  const SampleTable table = read_samples({put("a.csv", named(plain_samples))});
  ASSERT_EQ(table.size(), 2U);
  const Sample &second = table.samples()[1];
  EXPECT_EQ(table.text(second.variant), "omp");
  EXPECT_EQ(second.num_indices, 1000U);
  EXPECT_EQ(second.nanoseconds, 2456U);
  EXPECT_EQ(second.launches, 4U);
  EXPECT_EQ(second.elapsed_ns, 80U);
  EXPECT_EQ(table.columns()[0].number(1), 1.125);
  EXPECT_EQ(table.columns()[1].text(1), missing_text);
  EXPECT_EQ(table.subjects().at(0).instruction("op.add"), 3);
  EXPECT_EQ(table.runs().at(0).file, path("a.csv"));
  EXPECT_EQ(written(table), named(plain_samples));
}

TEST_F(SampleFiles, AnyTextSurvivesInAnyPlace) {
  const std::vector<std::string> texts = hostile_texts();
  SampleTable table;
  for (const std::string &text : texts) {
    table.append(
        {table.add_run({text, text, ""}),
         table.add_subject({text, text, text, text, text, {{"op." + text, 1}}}),
         table.intern(text), 0, UINT64_MAX, 1, 0});
    table.set_text(table.add_column("text." + text).value_or(0),
                   table.intern(text));
  }
  const std::string csv = written(table);
  for (const std::string &saved : {csv, replaced(csv, "\n", "\r\n")}) {
    const SampleTable read = read_samples({put("in.csv", saved)});
    ASSERT_EQ(read.size(), texts.size());
    for (std::size_t row = 0; row < texts.size(); ++row) {
      EXPECT_EQ(read.text(read.columns()[row].text(row)),
                storable_text(texts[row]));
      EXPECT_EQ(read.subjects()[row].func, storable_text(texts[row]));
    }
    EXPECT_EQ(written(read), csv);
  }
}

TEST_F(SampleFiles, RowsMayStraddleTheBuffer) {
  const std::string csv =
      replaced(edited("sod", "\"a\"\"\nb\""), "here", "'here ");
  const std::string expected = named(csv);
  const std::string saved = named(replaced(csv, "\n", "\r\n"));
  for (std::size_t blanks = CsvReader::chunk_bytes - saved.size();
       blanks < CsvReader::chunk_bytes + 2; ++blanks) {
    const std::string padded = std::string(blanks - 1, ' ') + '\n' + saved;
    ASSERT_EQ(rewritten(padded), expected) << blanks;
    ASSERT_TRUE(is_refused(padded + "x\n", 6, "1 cells")) << blanks;
  }
}

TEST_F(SampleFiles, FilesMerge) {
  put("b.csv", named(edited("app_dt", "app_other")));
  put("a.csv", named(edited(",k,", ",j,")));
  put(".apollo-0.tmp", "half");
  put("history.json", "{}");
  std::vector<std::uint64_t> told;
  const SampleTable table = read_samples(
      find_sample_files(folder), [&](std::uint64_t done, std::uint64_t all) {
        told.push_back(all - done);
      });
  EXPECT_EQ(told, (decltype(told){get("b.csv").size(), 0}));
  ASSERT_EQ(table.size(), 4U);
  EXPECT_EQ(table.samples()[2].run, 1U);
  EXPECT_EQ(table.subjects()[table.samples()[2].subject].kernel, "k");
  EXPECT_TRUE(std::isnan(table.columns()[0].number(2)));
  EXPECT_TRUE(std::isnan(table.columns()[2].number(1)));
  EXPECT_EQ(table.columns()[2].number(2), 0.25);
  EXPECT_NE(new_samples_path(folder), new_samples_path(folder));
  EXPECT_TRUE(refuses([&] { find_sample_files(path("no")); }, 0, "No such"));
}

TEST_F(SampleFiles, ASpreadsheetsCopyIsTheSameTable) {
  const std::string crlf = edited("\n", "\r\n");
  const std::string semicolons = edited(",", ";");
  const std::string all_quoted =
      '"' + replaced(edited(",", "\",\""), "\n", "\"\n\"");
  for (const std::string &csv :
       {"\xEF\xBB\xBF" + crlf, crlf.substr(0, crlf.size() - 2),
        edited("\n", "\r"), edited(",", "\t"), edited(",", " , "), semicolons,
        replaced(semicolons, ".", ","), edited("\n", ",,\n"),
        all_quoted.substr(0, all_quoted.size() - 1),
        ";;;\n" + replaced(semicolons, "\n", "\n;;;\n\n"),
        replaced(edited("0.25", "\"0,25\""), "1.125", "\"1,125\""),
        "sep=;\n" + semicolons, edited("1000", "1000.0"),
        edited("1000", "1e+03"), edited("5123", "5.123E+03"),
        edited(",70,", ",7.0E+01,"), ',' + edited("\napollo", "\n7,apollo"),
        replaced(replaced(edited("mode,kernel", "kernel,mode"), "record,k",
                          "k,record"),
                 "\n", "\n\n")})
    EXPECT_EQ(rewritten(csv), named(plain_samples)) << csv;
}

TEST_F(SampleFiles, TitlesAndEmptyRowsChangeNothing) {
  for (const std::string separator : {",", ";", "\t"}) {
    const std::string csv = edited(",", separator);
    const std::string empty = replaced(std::string(15, ','), ",", separator);
    const auto with_title = [&](const std::string &title) {
      return rewritten((title + '\n').append(csv));
    };
    for (const std::string &title :
         {std::string("Runs of May, June; 5\" disk"), "Report" + empty,
          "\"Two\nlines, \"\"quoted\"\"\"" + empty, "Caf\xE9\n" + empty,
          "format" + separator + "apollo-samples-1", empty})
      EXPECT_EQ(with_title(title), named(plain_samples)) << title;
    const std::string gaps = replaced(csv, "\n", '\n' + empty + '\n');
    EXPECT_EQ(rewritten(gaps + empty), named(plain_samples));
  }
}

TEST_F(SampleFiles, ApollosOwnWordsMayHaveCapitals) {
  const std::string csv = edited("text_name", "context");
  EXPECT_EQ(rewritten(replaced(csv, "format,machine", "FORMAT,Machine")),
            named(csv));
  EXPECT_EQ(rewritten(replaced(csv, "context", "Context")), named(csv));
  EXPECT_EQ(rewritten(replaced(csv, "record,k,b,here,f,omp,seq",
                               "Record,k,b,here,f,omp,seq")),
            named(csv));
  EXPECT_EQ(rewritten(edited("app_dt", "app_dT")),
            named(edited("app_dt", "app_dT")));
  EXPECT_TRUE(is_refused(edited("app_dt", "APP.DT"), 1, "unknown column"));
}

TEST_F(SampleFiles, ASampleIsNeverTakenForATitle) {
  const std::string csv = plain_samples;
  const std::string rows = csv.substr(csv.find('\n') + 1);
  EXPECT_TRUE(is_refused("Sorted\n" + rows + csv, 2, "no header above"));
}

TEST_F(SampleFiles, QuotesAndSpacesAreTextOnlyWhereTheyShouldBe) {
  const auto text_of = [&](const std::string &cell) {
    const SampleTable table =
        read_samples({put("a.csv", named(edited("sod", cell)))});
    return table.text(table.columns()[1].text(0));
  };
  EXPECT_EQ(text_of(R"(5" by 3" )"), R"(5" by 3")");
  EXPECT_EQ(text_of(R"( "a, 'b'" )"), "a, 'b'");
  EXPECT_EQ(text_of(" ' a "), " a ");
  EXPECT_EQ(text_of(" it's "), "it's");
}

TEST_F(SampleFiles, DoubtfulNumbersAreRefused) {
  const std::string semicolons = edited(",", ";");
  const std::string german = replaced(semicolons, ".", ",");
  EXPECT_TRUE(is_refused(replaced(german, "1000", "1.000"), 2, "thousands"));
  EXPECT_TRUE(is_refused(replaced(german, "1,125", "1.125"), 3, "thousands"));
  EXPECT_TRUE(is_refused(replaced(semicolons, "1.1", "1,1"), 3, "thousands"));
  EXPECT_TRUE(is_refused(edited("1.125", "\"1,125\""), 3, "thousands"));
  EXPECT_TRUE(is_refused(edited("1.125", "\"1,125.5\""), 3, "plain number"));
  EXPECT_TRUE(is_refused(edited("5123", "5.12E+03"), 2, "rounded"));
  EXPECT_TRUE(is_refused(edited("5123", "-5"), 2, "whole number"));
  EXPECT_TRUE(is_refused(edited("5123", "1e30"), 2, "too large"));
  EXPECT_TRUE(is_refused(edited("5123", ""), 2, "\"nanoseconds\" is empty"));
  EXPECT_TRUE(is_refused(edited("0.25", "inf"), 2, "not finite"));
}

TEST_F(SampleFiles, DamageHasItsLine) {
  const std::string csv = plain_samples;
  EXPECT_TRUE(is_refused("", 1, "empty"));
  EXPECT_TRUE(is_refused("My runs\na,b\n", 1, "no row is the header"));
  EXPECT_TRUE(is_refused(edited("format", "x"), 1, "\"format\" is missing"));
  EXPECT_TRUE(is_refused("\xFF\xFE" + csv, 1, "UTF-16"));
  EXPECT_TRUE(
      is_refused(edited("launches", "x"), 1, "\"launches\" is missing"));
  EXPECT_TRUE(is_refused(edited("app_dt", "dt"), 1, "unknown column \"dt\""));
  EXPECT_TRUE(is_refused(edited("app_dt", "mode"), 1, "twice"));
  EXPECT_TRUE(is_refused(edited("sod", "s\xE9"), 2, "UTF-8"));
  EXPECT_TRUE(is_refused(edited("sod", "\"sod"), 2, "never closed"));
  EXPECT_TRUE(is_refused(edited("sod", "\"s\"od"), 2, "closing quote"));
  EXPECT_TRUE(is_refused(edited("1.125", "1,125"), 3, "17 cells"));
  EXPECT_TRUE(is_refused(edited(",,3", ",,x"), 3, "op.add"));
  EXPECT_TRUE(is_refused(csv + csv, 4, "second header"));
  EXPECT_TRUE(is_refused(csv.substr(0, csv.size() - 1), 3, "cut short"));
}

TEST_F(SampleFiles, ANewerVersionIsTheCause) {
  const std::string newer = edited("samples-1", "samples-2");
  EXPECT_TRUE(is_refused(newer, 2, "newer Apollo"));
  EXPECT_TRUE(is_refused(replaced(newer, "launches", "x"), 2, "newer Apollo"));
}

TEST_F(SampleFiles, SizesAreLimited) {
  EXPECT_TRUE(is_refused(std::string(5000, ','), 1, "4096 cells"));
  EXPECT_TRUE(is_refused(edited("sod", std::string(4097, 'x')), 2, "4096"));
  EXPECT_TRUE(is_refused(std::string(17U << 20U, 'x'), 1, "a row of more"));
}

TEST_F(SampleFiles, MissingNumbersSetOffNoTrap) {
  SampleTable table = read_samples({put("a.csv", named(edited("0.25", "")))});
  EXPECT_TRUE(child_succeeds(start_child([&] {
    ::feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
    table.set_number(0, missing_number);
    table.thin(1);
    return !written(table).empty();
  })));
}

} // namespace
} // namespace apollo::runtime
