#include <map>

#include "common/catalogue.hpp"
#include "util/testing.hpp"

namespace laurentia {
namespace {

using testing::contains;

std::string complaint_about(std::string_view name) {
  return testing::message_from<std::invalid_argument>([&] { find_model(name); });
}

TEST(Catalogue, EveryNameAndAliasFindsItsModel) {
  EXPECT_EQ(catalogue().size(), 112);
  for (const NamedModel& entry : catalogue()) {
    EXPECT_EQ(validated(entry.model), entry.model);
    EXPECT_EQ(&find_model(entry.name), &entry);
    for (const std::string_view alias : entry.aliases()) EXPECT_EQ(&find_model(alias), &entry) << alias;
  }
}

TEST(Catalogue, NamesAsPeopleTypeThem) {
  for (const auto& [typed, name] : std::map<std::string, std::string>{{"crc-16/xmodem", "CRC-16/XMODEM"},
                                                                      {"CRC16_MODBUS", "CRC-16/MODBUS"},
                                                                      {"crc32c", "CRC-32/ISCSI"},
                                                                      {"openpgp", "CRC-24/OPENPGP"},
                                                                      {"CRC-16", "CRC-16/ARC"},
                                                                      {"ccitt", "CRC-16/KERMIT"},
                                                                      {"ccitt-false", "CRC-16/IBM-3740"}}) {
    EXPECT_EQ(find_model(typed).name, name);
  }
}

TEST(Catalogue, NearMissesAreRefusedWithSuggestions) {
  EXPECT_TRUE(contains(complaint_about("modbsu"), "MODBUS"));
  EXPECT_TRUE(contains(complaint_about("usb"), "CRC-5/USB or CRC-16/USB"));
  EXPECT_TRUE(contains(complaint_about("xz"), "CRC-32/XZ or CRC-64/XZ"));
  EXPECT_TRUE(contains(complaint_about("CRC-82/DARC"), "64 bits"));
  EXPECT_TRUE(contains(complaint_about(""), "no CRC model"));
  EXPECT_LT(complaint_about(std::string(100'000, 'x')).size(), 200);
}

TEST(Catalogue, SharedNamesAreExplained) {
  EXPECT_TRUE(contains(ambiguity_note("crc16"), "taken as CRC-16/ARC"));
  EXPECT_TRUE(contains(ambiguity_note("CCITT"), "CRC-16/IBM-3740"));
  EXPECT_EQ(ambiguity_note("CRC-16/KERMIT"), "");
}

TEST(Catalogue, OnlyThePolynomialsTopBitMayExceedTheWidth) {
  EXPECT_EQ(validated({16, 0x11021}), (CrcModel{16, 0x1021}));
  for (const CrcModel& model : std::vector<CrcModel>{{16, 0x21021},
                                                     {16, 0x31021},
                                                     {16, 0x1021, 0x10000},
                                                     {3, 3, 0, false, false, 8},
                                                     {0, 0},
                                                     {65, 1}}) {
    EXPECT_THROW(validated(model), std::invalid_argument) << model.poly;
  }
}

TEST(Catalogue, AgreesWithThePublishedOne) {
  REQUIRE_REFERENCE();
  std::ifstream models(testing::reference_path("reveng/models.txt"));
  std::size_t seen = 0;
  for (std::string line; std::getline(models, line);) {
    const auto field = [&](const std::string& key) { return line.substr(line.find(key) + key.size()); };
    const auto number = [&](const std::string& key) { return std::stoull(field(key), nullptr, 0); };
    if (number("width=") > 64) continue;
    const NamedModel& entry = find_model(field("name="));
    EXPECT_EQ(entry.model, (CrcModel{static_cast<int>(number("width=")), number("poly="), number("init="),
                                     field("refin=").starts_with("true"),
                                     field("refout=").starts_with("true"), number("xorout=")}))
        << line;
    EXPECT_EQ(entry.check, number("check=")) << line;
    ++seen;
  }
  EXPECT_EQ(seen, catalogue().size());

  std::ifstream aliases(testing::reference_path("reveng/aliases.tsv"));
  std::string alias;
  std::string name;
  ASSERT_TRUE(aliases >> alias >> name);
  while (aliases >> alias >> name) EXPECT_EQ(find_model(alias).name, name);
}

}  // namespace
}  // namespace laurentia
