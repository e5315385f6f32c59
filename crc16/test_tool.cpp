#include <map>

#include "crc16/test_support.hpp"
#include "crc16/tool/list.hpp"
#include "util/status.hpp"

namespace laurentia::crc {
namespace {

using testing::contains;
using testing::Outcome;
using testing::Scratch;

constexpr CrcModel xmodem{16, 0x1021};

// One line for each entry, title and damaged line.
std::string parsed(std::string_view list) {
  std::string log;
  const auto on_entry = [&](const ListEntry& entry) {
    log += describe(entry.model) + " " + hex_digits(entry.crc, entry.model.width) + " <" + entry.name + ">\n";
  };
  const auto on_other = [&](const std::string& message, bool damaged) {
    log += (damaged ? message : "title") + "\n";
  };
  ListReader("list", xmodem, {on_entry, on_other}).parse(list);
  return log;
}

void expect_answer(const Scratch& scratch, const std::string& command, const std::string& answer,
                   int status = 0) {
  const Outcome outcome = scratch.run(command);
  EXPECT_EQ(outcome.out, answer) << command;
  EXPECT_EQ(outcome.status, status) << command << '\n' << outcome.err;
}

TEST(CrcNotation, HexAsPeopleTypeIt) {
  for (const char* text : {"010aFF", "01 0a ff\r\n", "0x01, 0x0A, 0Xff", "{0x1,0xa,0xff}", "01:0a-ff",
                           R"(\x01\x0a\xff)", "0x010aff", "0x010x0a0xff"}) {
    EXPECT_EQ(parse_hex_bytes(text), "\x01\x0a\xff") << text;
  }
  for (const char* text : {"123", "1 2", "0x", "12 zz", "0x123"}) {
    EXPECT_THROW(parse_hex_bytes(text), InputError) << text;
  }
}

TEST(CrcList, LinesAsPeopleSaveThem) {
  for (const char* list : {"31c3  a b\n", "\ufeff31C3 *a b\r\n\r\n", "# sums\n0x31c3\ta b", " 31c3 a b \r",
                           "31c3,a b\n", "CRC-16/XMODEM (a b) = 31c3\n"}) {
    EXPECT_EQ(parsed(list), "CRC-16/XMODEM 31c3 <a b>\n") << list;
  }
  EXPECT_EQ(parsed("Release sums\n31c3  a\n"), "title\nCRC-16/XMODEM 31c3 <a>\n");
}

TEST(CrcList, DamagedLinesAreNamed) {
  EXPECT_TRUE(contains(parsed("31g3  a\n"), "list:1: expected a checksum in hex"));
  EXPECT_TRUE(contains(parsed("31c3  a\nnonsense\n"), "list:2: expected a checksum"));
  EXPECT_TRUE(contains(parsed("cbf43926  a\n"), "has 4 digits; see --model"));
  EXPECT_TRUE(contains(parsed("31c3\n"), "no file name"));
  EXPECT_TRUE(contains(parsed("CRC-99 (a) = 31c3\n"), "list:1: no CRC model"));
}

TEST(CrcList, WrittenLinesReadBack) {
  Random random(1);
  for (const std::string name :
       {"plain", " padded ", "*star", "a\\b\nc\r", "x (y) = 12", "#hash", "é", "a,", "\"q\""}) {
    for (const CrcModel& model : {xmodem, random_model(random, 64), random_model(random, 5)}) {
      const std::string expected = describe(model) + " " + hex_digits(9, model.width) + " <" + name + ">\n";
      EXPECT_EQ(parsed(list_line(model, 9, name, true)), expected);
      if (model == xmodem) {
        EXPECT_EQ(parsed(list_line(model, 9, name, false)), expected);
      }
    }
  }
}

TEST(CrcProgram, SumsEachKindOfSourceInOrder) {
  const Scratch scratch;
  scratch.write("a b", "123456789");
  expect_answer(scratch, "printf 123456789 | crc16 sum", "31c3  -\n");
  expect_answer(scratch, "crc16 sum -m modbus --text 123456789 'a b' --hex '01 03 00 00 00 0a' /dev/null",
                "4b37  123456789\n4b37  a b\ncdc5  01 03 00 00 00 0a\nffff  /dev/null\n");
  expect_answer(scratch, "crc16 sum -m CRC-14/DARC --tag 'a b'", "CRC-14/DARC (a b) = 082d\n");
  expect_answer(scratch, "crc16 sum --width 16 --poly 0x11021 'a b'", "31c3  a b\n");
  expect_answer(scratch, "crc16 sum --width 16 --poly 0x0500 --init 0xfe00 'a b'", "9100  a b\n");
  expect_answer(scratch, "crc16 sum --width 64 --poly 0x142f0e1eba9ea3693 'a b'", "6c40df5f0b497347  a b\n");
  expect_answer(scratch, "crc16 sum -m xmodem --refin --refout 'a b'", "2189  a b\n");
  EXPECT_TRUE(contains(scratch.run("crc16 sum -m ccitt 'a b'").err, "taken as CRC-16/KERMIT"));
}

TEST(CrcProgram, TextStaysText) {
  const Scratch scratch;
  for (const std::string text : {"", "[1,2]", "[]", "{}", "a,b", "\"q\"", "-x", "0x10", "%%", "sum"}) {
    expect_answer(scratch, "crc16 sum --text '" + text + "'",
                  list_line(xmodem, bitwise(xmodem, bytes_of(text)), text, false));
  }
  for (const std::string name : {"[1,2]", "[a]", "models"}) {
    scratch.write(name, "123456789");
    expect_answer(scratch, "crc16 sum '" + name + "'", "31c3  " + name + "\n");
  }
}

TEST(CrcProgram, LongFilesAndPipesOnEachBackEnd) {
  const Scratch scratch;
  const CrcModel model = find_model("CRC-32").model;
  std::string expected;
  for (const std::size_t size : {1 << 18, 8 << 20, 21'000'001}) {
    const std::vector<std::byte> bytes = random_bytes(size);
    scratch.write(std::to_string(size), {reinterpret_cast<const char*>(bytes.data()), size});
    expected += list_line(model, Bytewise(model).checksum(bytes), std::to_string(size), false);
    if (size == 21'000'001) expected += list_line(model, Bytewise(model).checksum(bytes), "-", false);
  }
  const std::string sum = "crc16 sum -m crc32 262144 8388608 21000001 - ";
  expect_answer(scratch, "cat 21000001 | " + sum + "--threads 3", expected);
  expect_answer(scratch, sum + "--threads 1 < 21000001", expected);
  if (have_gpu()) expect_answer(scratch, "cat 21000001 | " + sum + "--backend gpu", expected);
  EXPECT_TRUE(contains(scratch.run("crc16 sum --timing 262144").err, "on the CPU"));
}

TEST(CrcProgram, ManyFilesKeepTheirOrder) {
  const Scratch scratch;
  std::string sums;
  std::string verdicts;
  for (int i = 1000; i < 1600; ++i) {
    const std::string name = std::to_string(i);
    const std::string contents(i == 1300 ? 5'000'000 : i, 'x');
    scratch.write(name, contents);
    sums += list_line(xmodem, Bytewise(xmodem).checksum(bytes_of(contents)), name, false);
    verdicts += name + (i == 1100 ? ": FAILED\n" : i == 1550 ? ": FAILED open or read\n" : ": OK\n");
  }
  expect_answer(scratch, "crc16 sum --threads 3 --text 1000 gone 1*",
                list_line(xmodem, bitwise(xmodem, bytes_of("1000")), "1000", false) + sums, exit_usage);
  expect_answer(
      scratch,
      "echo old > late; { sleep 0.1; printf 123456789 > late; true; } | crc16 sum --threads 3 - late 1*",
      "0000  -\n31c3  late\n" + sums);
  scratch.write("list", sums);
  expect_answer(scratch, "echo >> 1100; rm 1550; crc16 sum --threads 3 --check list", verdicts, exit_wrong);
}

TEST(CrcProgram, AnUnreadableFileDoesNotStopTheRest) {
  const Scratch scratch;
  scratch.write("a", "123456789");
  const Outcome outcome = scratch.run("crc16 sum gone . a");
  EXPECT_EQ(outcome.out, "31c3  a\n");
  EXPECT_TRUE(contains(outcome.err, "gone: No such file"));
  EXPECT_TRUE(contains(outcome.err, ".: Is a directory"));
  EXPECT_EQ(outcome.status, exit_usage);
  EXPECT_EQ(scratch.run("crc16 sum a > /dev/full").status, exit_resources);
}

TEST(CrcProgram, ChecksLists) {
  const Scratch scratch;
  scratch.write("a", "123456789");
  scratch.write("b", "other");
  expect_answer(scratch, "{ crc16 sum a; crc16 sum --tag -m crc32 b; } > list; crc16 sum --check list",
                "a: OK\nb: OK\n");
  scratch.write("b", "changed");
  expect_answer(scratch, "crc16 sum --check --quiet < list", "b: FAILED\n", exit_wrong);
  expect_answer(scratch, "crc16 sum --check --status list", "", exit_wrong);
  expect_answer(scratch, "rm b; crc16 sum --check list", "a: OK\nb: FAILED open or read\n", exit_wrong);
  expect_answer(scratch, "crc16 sum --check --ignore-missing list", "a: OK\n");
  expect_answer(scratch, "printf '31c3  a\\n31c  a\\n' | crc16 sum --check", "a: OK\n", exit_usage);
  expect_answer(scratch, "crc16 sum --check /dev/null", "", exit_usage);
  expect_answer(scratch, "crc16 sum --check /dev/zero", "", exit_usage);
  EXPECT_TRUE(
      contains(scratch.run("{ yes '# a comment' | head -n 200000; echo 31c3; } | crc16 sum --check").err,
               "standard input:200001: "));
  EXPECT_EQ(
      scratch.run("cd '" + testing::project_path("data/crc16") + "' && crc16 sum --check sums.txt").status,
      0);
}

TEST(CrcProgram, BadUsageNamesItsCause) {
  const Scratch scratch;
  for (const auto& [arguments, cause] :
       std::map<std::string, std::string>{{"sum --width 16 --poly 0x21021", "does not fit"},
                                          {"sum --width 16 --poly 1021", "hex or decimal"},
                                          {"sum --width 65 --poly 0x1", "1 to 64"},
                                          {"sum --poly 0x8005", "--width and --poly"},
                                          {"sum -m modbsu", "did you mean"},
                                          {"sum --hex 123", "odd number"},
                                          {"identify", "at least one codeword"},
                                          {"identify /dev/zero", "limit of 64 MiB"},
                                          {"--input gone", "gone: No such file"},
                                          {"--batch 9,3", "SHORTEST,LONGEST"}}) {
    const Outcome outcome = scratch.run("crc16 " + arguments);
    EXPECT_TRUE(contains(outcome.err, cause));
    EXPECT_EQ(outcome.out, "");
    EXPECT_EQ(outcome.status, exit_usage) << arguments;
  }
}

TEST(CrcProgram, ListsModels) {
  const Scratch scratch;
  expect_answer(scratch, "crc16 models | wc -l", "113\n");
  expect_answer(scratch, "crc16 models modbus | tail -n 1",
                "CRC-16/MODBUS\t16\t0x8005\t0xffff\ttrue\ttrue\t0x0000\t0x4b37\tMODBUS\n");
}

TEST(CrcProgram, IdentifiesCodewords) {
  const Scratch scratch;
  expect_answer(scratch, "crc16 identify --hex '01 03 00 00 00 0a c5 cd' --hex '11 03 00 6b 00 03 76 87'",
                "CRC-16/MODBUS\tlittle-endian\n");
  expect_answer(scratch, "printf '123456789\\374\\211\\031\\030' | crc16 identify - | head -n 1",
                "CRC-32/BZIP2\tbig-endian\n");
  expect_answer(scratch, "crc16 identify --hex 01020304 --hex 01020305 --hex 01020406", "", exit_wrong);
}

TEST(CrcProgram, IdentifiesPublishedCodewords) {
  REQUIRE_REFERENCE();
  const Scratch scratch;
  std::map<std::string, std::string> arguments;
  for (const Codeword& codeword : published_codewords()) {
    arguments[codeword.model + "\t" + codeword.order] += " --hex " + codeword.as_published;
  }
  for (const auto& [model_and_order, hex] : arguments) {
    const std::string model = model_and_order.substr(0, model_and_order.find('\t'));
    const std::string out = scratch.run("crc16 identify" + hex).out;
    EXPECT_TRUE(contains(out, model_and_order) || contains(out, model + "\teither")) << model << hex;
  }
}

// The benchmark checks each of its variants, the classic ladder included.
TEST(CrcProgram, BenchmarksFilesOfAwkwardLengths) {
  const Scratch scratch;
  for (const auto& [size, model] : {std::pair{0, "xmodem"}, {1, "modbus"}, {1'048'577, "ibm-3740"}}) {
    const std::vector<std::byte> bytes = random_bytes(size);
    scratch.write("input", {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    const Outcome outcome = scratch.run(std::string("crc16 --once --input input --model ") + model);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_TRUE(contains(outcome.out, "bytewise"));
  }
  EXPECT_EQ(scratch.run("crc16 --input input --json ./input").status, exit_usage);
  EXPECT_EQ(scratch.run("crc16 --preset tiny --once").status, 0);
}

}  // namespace
}  // namespace laurentia::crc
