// Shared by the tests. util/run_tests.sh sets the environment variables that these read.
#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <string>

#include "common/cuda.hpp"

#define REQUIRE_GPU() \
  if (!laurentia::have_gpu()) GTEST_SKIP() << "needs a GPU"

// The published answers are not part of the project; docs/testing.md says where they come from.
#define REQUIRE_REFERENCE() \
  if (!std::getenv("LAURENTIA_REFERENCE")) GTEST_SKIP() << "needs LAURENTIA_REFERENCE"

namespace laurentia::testing {

inline std::string under(const char* variable, const char* otherwise, const std::string& path) {
  const char* folder = std::getenv(variable);
  return (std::filesystem::absolute(folder ? folder : otherwise) / path).string();
}

inline std::string reference_path(const std::string& path) { return under("LAURENTIA_REFERENCE", ".", path); }
inline std::string project_path(const std::string& path) { return under("LAURENTIA_ROOT", ".", path); }

inline std::string contents_of(const std::string& path) {
  std::ostringstream text;
  text << std::ifstream(path, std::ios::binary).rdbuf();
  return text.str();
}

inline ::testing::AssertionResult contains(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << part << "\" is not in:\n" << text;
}

// The message of the Error that `action` throws.
template <class Error, class Action>
std::string message_from(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

struct Outcome {
  int status;
  std::string out, err;
};

// A folder that lasts as long as a test. Its name has a space in it, as users' folders do.
class Scratch {
 public:
  Scratch() : folder_(std::filesystem::temp_directory_path() / "laurentia test XXXXXX") {
    if (!mkdtemp(folder_.data())) throw std::runtime_error("cannot make " + folder_);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(folder_, ignored);
  }

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  std::string read(const std::string& name) const { return contents_of(path(name)); }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }

  std::string write(const std::string& name, const std::string& text) const {
    std::ofstream(path(name), std::ios::binary) << text;
    return path(name);
  }

  // Runs a shell command in this folder, with the suite's programs first on PATH.
  Outcome run(const std::string& command) const {
    const std::string script = "cd '" + folder_ + "' && PATH='" + under("LAURENTIA_BIN", "build/bin", "") +
                               "':$PATH && { " + command + "\n} </dev/null >.out 2>.err";
    const int status = std::system(script.c_str());  // NOLINT(bugprone-command-processor)
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read(".out"), read(".err")};
  }

 private:
  std::string folder_;
};

}  // namespace laurentia::testing
